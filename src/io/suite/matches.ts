import { InputError } from "../../core/base/input-error.js";
import { isObject, type JsonObject } from "../../core/base/json.js";
import { suggestion } from "../../core/base/nearest.js";
import { child, keysOf, parentOf, valueAt } from "../../core/base/pointer.js";
import { describeTypes } from "../../core/schema/describe.js";
import { readSchema } from "../../core/schema/read-schema.js";
import { assertionKeywords, subschemasOf, type Schema } from "../../core/schema/schema.js";
import { mainType, shapesAt } from "../../core/schema/shapes.js";
import { isProperty, sitesOf, type Site } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";
import { parameterPath } from "./parameter-paths.js";
import { at } from "./tools.js";

function checkNames(schema: Schema, tool: Tool, place: string): void {
  const named = sitesOf(schema).flatMap(({ path, shape, holder }) => [
    ...(holder && isProperty({ holder } as Site) ? [path] : []),
    ...(shape.required ?? []).map((key) => child(path, key)),
  ]);
  for (const path of named) {
    const isFreeForm = shapesAt(tool.schema, keysOf(parentOf(path))).some(
      (outer) => mainType(outer) === "object" && !outer.properties?.size,
    );
    if (!isFreeForm) parameterPath(tool, path, place);
  }
}

/**
 * Refuses a `matches` that could never object to a call. JSON Schema passes over a keyword or a name that it does not
 * know, so a typing mistake would turn the check off in silence.
 */
export function checkMatches(written: JsonObject, tool: Tool, place: string): void {
  const schema = at(
    () => place,
    () => readSchema(written),
  );
  for (const subschema of subschemasOf(schema)) {
    const node = valueAt(written, subschema.at);
    const stray = isObject(node) ? Object.keys(node).find((key) => !isKeyword(key)) : undefined;
    if (stray === undefined) continue;
    const isParameter = sitesOf(tool.schema).some(({ name }) => name === stray);
    const advice = isParameter
      ? `A parameter stands under "properties", as in { properties: { ${stray}: … } }.`
      : suggestion(stray, keywords);
    throw new InputError(`${place}: "matches" is a JSON Schema, and "${stray}" is no keyword of that. ${advice}`);
  }
  checkNames(schema, tool, place);
  for (const { path, shape, holder } of sitesOf(schema)) {
    const [demanded, types] = [mainType(shape), shapesAt(tool.schema, keysOf(path)).map(mainType)];
    const isAlike = (type: string | undefined): boolean =>
      !type || type.replace("integer", "number") === demanded?.replace("integer", "number");
    if (holder && demanded && types.length > 0 && !types.some(isAlike))
      throw new InputError(
        `${place}: "matches" treats ${tool.name} ${path} as ${describeTypes([demanded])}, and it is ${describeTypes([`${types[0]}`])}.`,
      );
  }
}

const keywords = [
  ...assertionKeywords,
  ...`properties required items prefixItems additionalProperties patternProperties propertyNames contains minContains
  maxContains dependentRequired dependentSchemas dependencies unevaluatedProperties unevaluatedItems additionalItems allOf
  anyOf oneOf not if then else nullable definitions title description default examples`.split(/\s+/),
];

function isKeyword(key: string): boolean {
  return key.startsWith("$") || keywords.includes(key);
}
