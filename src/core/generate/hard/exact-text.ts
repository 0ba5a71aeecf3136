import { isObject, type JsonObject } from "../../base/json.js";
import { child, parentOf, valueAt, withValueAt } from "../../base/pointer.js";
import type { TextSort } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import type { WorldTool } from "../../world/world.js";
import { askableSites, asking, requestsAt, type HardStrategy } from "./strategy.js";
import { customersTexts, trickyTexts, withNumber } from "./tricky-texts.js";

/** The places of a tool that take free text, each with its sort. */
export function textSites(tool: WorldTool): { site: Site; sort: TextSort }[] {
  return askableSites(tool).flatMap((site) => {
    const { text, exact } = tool.parameter(site.path);
    const sort = text ?? (exact ? "remark" : undefined);
    return sort && exact !== false && mainType(site.shape) === "string" && !allowedValues(site.shape)
      ? [{ site, sort }]
      : [];
  });
}

/** The file that is named beside a text gets the ending that suits the text. */
function withFileEnding(base: JsonObject, path: string, ending: string): JsonObject {
  const holder = valueAt(base, parentOf(path));
  return Object.entries(isObject(holder) ? holder : {}).reduce((asked, [key, value]) => {
    const isFile = typeof value === "string" && /path|file|key/i.test(key) && /\.(md|txt|py)$/.test(value);
    return isFile ? withValueAt(asked, child(parentOf(path), key), value.replace(/\w+$/, ending)) : asked;
  }, base);
}

/** A text that suits its field, and must arrive as it is. */
export const exactText: HardStrategy = {
  name: "exact-text",
  weight: 8,
  hardships: (tool) =>
    textSites(tool).flatMap(({ site, sort }) =>
      (tool.world.user ? customersTexts : trickyTexts)
        .filter(({ sorts }) => sorts.includes(sort))
        .filter(({ text }) => fits(site.shape, withNumber(text, 10).replace("{own}", "It came late.")))
        .map(({ trigger, text, ending = "txt" }) => ({
          trigger,
          path: site.path,
          joins: /^(line|remark|body|file)$/.test(sort),
          requests: requestsAt(site, tool, (base, draw) => {
            const beside = sort === "file" ? withFileEnding(base, site.path, ending) : base;
            const own = `${valueAt(base, site.path) as string}`;
            return asking(
              beside,
              site.path,
              withNumber(text, draw).replace("{own}", () => own),
              { exact: true },
            );
          }),
        })),
    ),
};
