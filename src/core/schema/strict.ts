import { brief, typeOf, type Json, type JsonObject } from "../base/json.js";
import { describeKeyword, describeSchema, keywordsOf } from "./describe.js";
import { allowedValues, subschemasOf, type Schema } from "./schema.js";
import { mainType, shapesOf } from "./shapes.js";
import type { StrictRules } from "./strict-rules.js";

export interface StrictForm {
  parameters: JsonObject;
  optional: number;
  unions: number;
}

class Obstacle extends Error {}

/** A schema as a provider's strict mode takes it, or what stands in the way. What it cannot carry goes into prose. */
export function strictFormOf(root: Schema, rules: StrictRules): StrictForm | { obstacle: string } {
  const used = { depth: 0, properties: 0, enumValues: 0, optional: 0, unions: 0 };
  const definitions = new Map<string, { name: string; schema?: JsonObject }>();

  function write(schema: Schema, nullable: boolean, outer: string[]): JsonObject {
    const shapes = shapesOf(schema);
    const branches = shapes.flatMap((shape) => typesOf(shape).map((type) => writeShape(shape, type, outer)));
    if (nullable || shapes.some((shape) => shape.nullable)) branches.push({ type: "null" });
    const [only, ...others] = new Map(
      branches.map((branch) => [branch.type === "null" || JSON.stringify(branch), branch]),
    ).values();
    if (!only) throw new Obstacle(`${schema.at} allows no value`);
    if (others.length === 0) return only;
    used.unions++;
    if (others.length > 1 || others[0]?.type !== "null" || only.$ref || !rules.typeLists)
      return { anyOf: [only, ...others] };
    return {
      ...only,
      type: [only.type ?? null, "null"],
      ...(Array.isArray(only.enum) && { enum: [...only.enum, null] }),
    };
  }

  function writeShape(shape: Schema, type: string, outer: string[]): JsonObject {
    if (type === "null") return { type };
    if (type === "object" && outer.includes(shape.at)) {
      if (!rules.recursion) throw new Obstacle("it is recursive");
      const definition = definitions.get(shape.at) ?? { name: `part${definitions.size + 1}` };
      definitions.set(shape.at, definition);
      return { $ref: `#/$defs/${definition.name}` };
    }
    if (outer.length > 30) throw new Obstacle("it is nested too deeply");
    const written = { type, ...assertionsOf(shape, type, rules) };
    used.enumValues += allowedValues(shape)?.length ?? 0;
    if (type === "array") {
      if (shape.prefixItems || !shape.items) throw new Obstacle(`${shape.at} is a tuple, or a list of anything`);
      return { ...written, items: write(shape.items, false, [...outer, ""]) };
    }
    if (type !== "object") return written;
    const object = { ...written, ...writeMembers(shape, [...outer, shape.at]) };
    const definition = definitions.get(shape.at);
    if (definition) definition.schema = object;
    return object;
  }

  function writeMembers(shape: Schema, outer: string[]): JsonObject {
    const properties = [...(shape.properties ?? [])].filter(([, inner]) => !inner.never);
    const required = shape.required ?? [];
    if (properties.length === 0 && rules.allOrNone) throw new Obstacle(`${shape.at || "it"} has no properties`);
    const isMap = properties.length === 0 && outer.length > 1 && !shape.additionalProperties?.never;
    if (isMap || shape.patternProperties || required.some((name) => !shape.properties?.has(name))) {
      throw new Obstacle(`${shape.at || "it"} takes keys that it does not list`);
    }
    used.depth = Math.max(used.depth, outer.filter((at, index) => at || !index).length);
    used.properties += properties.length;
    used.optional += properties.length - required.length;
    const members = properties.map(([name, inner]) => [
      name,
      write(inner, rules.allRequired && !required.includes(name), outer),
    ]);
    return {
      properties: Object.fromEntries(members) as JsonObject,
      required: rules.allRequired ? properties.map(([name]) => name) : required,
      additionalProperties: false,
    };
  }

  try {
    // ShownMessage as a choice between forms, a condition would tell the model that a forbidden call is allowed.
    const conditional = subschemasOf(root).find((schema) => schema.if ?? schema.dependentSchemas);
    if (conditional) throw new Obstacle(`${conditional.at || "it"} has a conditional rule`);
    const parameters = writeShape(oneObject(shapesOf(root)), "object", []);
    for (const limit of ["depth", "properties", "enumValues"] as const) {
      if (used[limit] > rules.perTool[limit])
        throw new Obstacle(`it is past the limit of ${rules.perTool[limit]} for ${limit}`);
    }
    const $defs = Object.fromEntries([...definitions.values()].map(({ name, schema = {} }) => [name, schema]));
    return {
      parameters: definitions.size ? { ...parameters, $defs } : parameters,
      optional: used.optional,
      unions: used.unions,
    };
  } catch (error) {
    if (error instanceof Obstacle) return { obstacle: error.message };
    throw error;
  }
}

function typesOf(shape: Schema): string[] {
  const types = shape.type ?? allowedValues(shape)?.map(typeOf) ?? [mainType(shape) ?? []].flat();
  if (types.length === 0) throw new Obstacle(`${shape.at} has no type`);
  return [...new Set(types)];
}

const keywordTypes: [RegExp, string[]][] = [
  [/Length$|^pattern$/, ["string"]],
  [/Items$/, ["array"]],
  [/Properties$/, ["object"]],
  [/imum$|^multipleOf$/, ["number", "integer"]],
];

function assertionsOf(shape: Schema, type: string, rules: StrictRules): JsonObject {
  const written: JsonObject = {};
  const prose: string[] = [];
  for (const keyword of keywordsOf(shape)) {
    const applies = keywordTypes.find(([pattern]) => pattern.test(keyword))?.[1].includes(type) ?? true;
    if (keyword === "type" || !applies) continue;
    if (keyword === "enum" || keyword === "const") {
      written.enum = allowedValues(shape)?.filter((value) => typeOf(value) === type.replace("integer", "number")) ?? [];
    } else if (rules.carries(keyword, shape)) written[keyword] = shape[keyword] as Json;
    else
      prose.push(
        `${/Length|Items|Properties/.test(keyword) ? "Must have" : "Must be"} ${describeKeyword(shape, keyword)}.`,
      );
  }
  const description = [shape.description, ...prose, ...rulesInProse(shape)].filter(Boolean).join(" ");
  return description ? { description, ...written } : written;
}

function rulesInProse(shape: Schema): (string | undefined)[] {
  const inWords = (schema: Schema): string => schema.required?.join(" with ") ?? describeSchema(schema);
  return [
    shape.not && `Must not be ${inWords(shape.not)}.`,
    shape.contains && `Must hold an item that is ${describeSchema(shape.contains)}.`,
    ...[...(shape.dependentRequired ?? [])].map(([key, keys]) => `With ${key}, give ${keys.join(" and ")} too.`),
    shape.default === undefined || /default/i.test(shape.description ?? "")
      ? undefined
      : `Defaults to ${brief(shape.default)}.`,
  ];
}

/** No strict mode takes a union at the top, so its branches become one object, and the choice is said in words. */
function oneObject(shapes: Schema[]): Schema {
  const [first = { at: "" }] = shapes;
  if (shapes.length <= 1) return first;
  const names = new Set(shapes.flatMap((shape) => [...(shape.properties?.keys() ?? [])]));
  const either = (name: string): Schema => ({
    at: name,
    anyOf: shapes.flatMap((shape) => shape.properties?.get(name) ?? []),
  });
  const sets = [...new Set(shapes.map((shape) => `(${shape.required?.join(", ") ?? ""})`))];
  const choice = sets.length > 1 ? `Give one of these sets of parameters: ${sets.join(" or ")}.` : "";
  return {
    at: "",
    description: [first.description, choice].filter(Boolean).join(" "),
    properties: new Map([...names].map((name) => [name, either(name)])),
    required: first.required?.filter((name) => shapes.every((shape) => shape.required?.includes(name))),
  };
}
