import { isObject, type JsonObject } from "../../core/base/json.js";
import type { Suite } from "../../core/domain/suite.js";
import { fits } from "../../core/generate/scalars.js";
import { unstatedConstraints } from "../../core/prose/stated.js";
import { besides, subschemasOf } from "../../core/schema/schema.js";
import { editSites, type Edit } from "./proposal.js";

const closeObjects: Edit = {
  id: "close-objects",
  title: "Close the objects",
  tightens: true,
  apply: editSites(({ shape }, written, tool) => {
    // An object that is put together from parts would refuse the keys of its other parts.
    const isPart = subschemasOf(tool.schema).some((schema) => {
      const parts = [schema, ...besides(schema)].filter(
        (part) => part.properties ?? part.required ?? (part !== schema && part.allOf),
      );
      return (
        parts.some(({ at }) => at === shape.at) &&
        parts.length > 1 &&
        !(schema.anyOf ?? schema.oneOf)?.every((branch) => !schema.properties && parts.includes(branch))
      );
    });
    const isWhole = isObject(written.properties) && Object.keys(written.properties).length === shape.properties?.size;
    const isSilent = !shape.additionalProperties && !shape.unevaluatedProperties;
    const needsOthers = shape.required?.some((name) => !shape.properties?.has(name));
    return isWhole && isSilent && !isPart && !needsOthers && shape.properties?.size
      ? { additionalProperties: false }
      : undefined;
  }),
};

const ruleOf: Record<string, string> = { enum: "enum-in-prose", format: "missing-format" };

/** The cures for four lint rules. One that the suite has turned off is taken to misread these tools. */
export function tightenings(settings: Suite["lint"]): Edit[] {
  const fromProse: Edit = {
    id: "constraints-from-prose",
    title: "Turn what descriptions say into constraints",
    tightens: true,
    apply: editSites(({ name, shape, schema }) => {
      const stated = unstatedConstraints(name, shape);
      if (stated.enum && fits(schema, null)) stated.enum = [...stated.enum, null];
      const wanted = Object.entries(stated).filter(
        ([keyword]) => settings[ruleOf[keyword] ?? "limit-in-prose"] !== "off",
      );
      return wanted.length ? (Object.fromEntries(wanted) as JsonObject) : undefined;
    }),
  };
  return settings["open-object"] === "off" ? [fromProse] : [closeObjects, fromProse];
}
