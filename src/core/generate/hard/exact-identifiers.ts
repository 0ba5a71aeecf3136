import type { Json } from "../../base/json.js";
import { lastWordOf } from "../../base/names.js";
import { anyIndex, valueAt } from "../../base/pointer.js";
import type { Note } from "../../domain/case.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { drawn } from "../../world/stock/pool.js";
import type { WorldTool } from "../../world/world.js";
import { labelOf } from "../details.js";
import { valuesAt } from "../values.js";
import { askableSites, asking, drawnFrom, requestsAt, type Hardship, type HardStrategy } from "./strategy.js";

/** Each is odd, and so is changed by rounding to a double. All are below 2^63. */
const longNumbers = drawn("longNumbers");

const lastDigits = /\d+(?=\D*$)/;

function withLeadingZeros(id: Json): Json {
  return typeof id === "string" && /^\D*\d{4,}$/.test(id) ? id.replace(/\d\d/, "00") : null;
}

/** The ID with its last two digits swapped, or else its last one changed. */
function twinOf(id: string | number): string {
  return `${id}`.replace(lastDigits, (digits) => {
    const swapped = digits.replace(/(\d)(\d)$/, "$2$1");
    return swapped === digits ? digits.replace(/\d$/, (last) => `${(Number(last) + 1) % 10}`) : swapped;
  });
}

function identifiersAt(site: Site, tool: WorldTool): Hardship[] {
  const { name, path, shape } = site;
  const usual = valuesAt(site, tool, 6);
  const isText = mainType(shape) === "string";
  // Where the schema or the user shows what an ID looks like, another form would be questioned, and rightly.
  const { ref } = tool.binding().parameters[anyIndex(path)] ?? {};
  const hasSamples = ref !== undefined && tool.world.record(ref).samples.length > 0;
  const hasKnownForm = hasSamples || (tool.parameter(path).hasForm ?? tool.declaredValues(path)) !== undefined;
  const inAnyForm = (values: string[]): Json[] => (isText && !hasKnownForm && lastWordOf(name) !== "sha" ? values : []);
  const usualLike = (form: RegExp): Json[] => usual.filter((id) => form.test(`${id}`));
  const of = (
    trigger: string,
    candidates: Json[],
    noteFor?: (id: Json) => Note,
    read = (id: Json): Json => id,
  ): Hardship[] => {
    const ids = candidates.filter((id) => id !== null && fits(shape, read(id)));
    const requests = requestsAt(site, tool, (base, draw) => {
      const id = drawnFrom(ids, draw) ?? null;
      return asking(base, path, read(id), noteFor?.(id));
    });
    return ids.length > 0 ? [{ trigger, path, requests }] : [];
  };
  const takesLongInteger = mainType(shape) === "integer" && lastWordOf(name) === "id" && !hasKnownForm;
  const twins = requestsAt(site, tool, (asked) => {
    const id = valueAt(asked, path);
    if ((typeof id !== "string" && typeof id !== "number") || !lastDigits.test(`${id}`)) return undefined;
    return {
      asked,
      remark: `Mind the ${labelOf(name)}: it is not ${twinOf(id)}, which looks much the same, but ${id}.`,
    };
  });
  return [
    ...of("uuid", [...usualLike(/^[\da-f]{8}-/), ...inAnyForm(drawn("uuids")().slice(0, 6))]),
    ...of("hash", [...usualLike(/^[\da-f]{32,}$/), ...inAnyForm(drawn("commitHashes")().slice(0, 6))]),
    ...(takesLongInteger
      ? of("19-digits", longNumbers(), (digits) => ({ digits: `${digits}`, say: `${digits}` }), Number)
      : of("19-digits", inAnyForm(longNumbers().slice(0, 6)))),
    ...of("leading-zeros", usual.map(withLeadingZeros)),
    ...(usualLike(lastDigits).length > 0 ? [{ trigger: "near-twin", path, requests: twins }] : []),
  ];
}

/** IDs of which one character is easily lost or changed. */
export const exactIdentifiers: HardStrategy = {
  name: "exact-identifiers",
  weight: 3,
  hardships: (tool) =>
    askableSites(tool)
      .filter(
        ({ path, shape }) => (tool.parameter(path).kind === "id" || shape.format === "uuid") && !allowedValues(shape),
      )
      .filter(({ shape }) => /string|integer|number/.test(mainType(shape) ?? ""))
      .flatMap((site) => identifiersAt(site, tool)),
};
