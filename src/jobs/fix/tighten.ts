import { isObject, type JsonObject } from "../../core/base/json.js";
import type { Suite } from "../../core/domain/suite.js";
import { besides, subschemasOf, type Schema } from "../../core/schema/schema.js";
import { fits } from "../../core/schema/validate/fits.js";
import { describedAlone } from "../../core/world/describe.js";
import { editSites, type Edit } from "./proposal.js";

/** Whether `whole` puts an object together from several parts, of which `shape` is one. */
function isPartOf(whole: Schema, shape: Schema): boolean {
  const addsKeys = (part: Schema): boolean =>
    Boolean(part.properties ?? part.required ?? (part !== whole && part.allOf));
  const parts = [whole, ...besides(whole)].filter(addsKeys);
  if (parts.length < 2 || !parts.some(({ at }) => at === shape.at)) return false;
  // The branches of a union with no properties of its own are each a whole object.
  const branches = whole.anyOf ?? whole.oneOf;
  const isChoice = branches !== undefined && !whole.properties && branches.every((branch) => parts.includes(branch));
  return !isChoice;
}

const closeObjects: Edit = {
  id: "close-objects",
  title: "Close the objects",
  tightens: true,
  apply: editSites(({ shape }, written, tool) => {
    const { properties, required = [] } = shape;
    if (!properties?.size || shape.additionalProperties || shape.unevaluatedProperties) return undefined;
    const listsAllItself = isObject(written.properties) && Object.keys(written.properties).length === properties.size;
    const requiresUnlisted = required.some((name) => !properties.has(name));
    // An object that is put together from parts would refuse the keys of its other parts.
    const isPart = subschemasOf(tool.schema).some((whole) => isPartOf(whole, shape));
    return listsAllItself && !requiresUnlisted && !isPart ? { additionalProperties: false } : undefined;
  }),
};

/** The lint rule that finds a keyword in prose. For every bound it is `limit-in-prose`. */
const ruleOf: Record<string, string> = { enum: "enum-in-prose", format: "missing-format" };

/** The cures for four lint rules. One that the suite has turned off is taken to misread these tools. */
export function tightenings(settings: Suite["lint"]): Edit[] {
  const fromProse: Edit = {
    id: "constraints-from-prose",
    title: "Turn what descriptions say into constraints",
    tightens: true,
    apply: editSites(({ path, shape, schema }, _, tool) => {
      const parameter = describedAlone(tool).parameter(path);
      const stated = { ...(parameter.shapes[0]?.at === shape.at && parameter.stated) };
      if (Array.isArray(stated.enum) && fits(schema, null)) stated.enum = [...stated.enum, null];
      const wanted = Object.entries(stated).filter(
        ([keyword]) => settings[ruleOf[keyword] ?? "limit-in-prose"] !== "off",
      );
      return wanted.length ? (Object.fromEntries(wanted) as JsonObject) : undefined;
    }),
  };
  return settings["open-object"] === "off" ? [fromProse] : [closeObjects, fromProse];
}
