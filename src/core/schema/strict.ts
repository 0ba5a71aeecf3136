import { brief, typeOf, type Json, type JsonObject } from "../base/json.js";
import { describeKeyword, describeSchema, keywordsOf } from "./describe.js";
import { allowedValues, subschemasOf, type Schema } from "./schema.js";
import { mainType, shapesOf } from "./shapes.js";
import type { StrictRules } from "./strict-rules.js";

export interface StrictForm {
  parameters: JsonObject;
  /** How many optional properties and how many unions it has. A provider may limit them over a whole request. */
  optional: number;
  unions: number;
}

const limitNames = {
  depth: "depth",
  properties: "properties",
  enumValues: "enumValues",
  characters: "the characters of its names and values",
  longEnumCharacters: "the characters of an enum with over 250 values",
};

class Obstacle extends Error {}

/** The state of writing one tool's strict form. */
interface Writing {
  rules: StrictRules;
  /** How much has been written of each thing that a provider limits. */
  used: StrictRules["perTool"] & { optional: number; unions: number };
  /** The objects that hold themselves, by their `at`. `schema` is filled in once the object is written out. */
  definitions: Map<string, { name: string; schema?: JsonObject }>;
}

/** What a value lies in, from the outside in: the `at` of each object, and "" for each list. */
type Enclosing = string[];

/** A schema as a provider's strict mode takes it, or what stands in the way. What it cannot carry goes into prose. */
export function strictFormOf(root: Schema, rules: StrictRules): StrictForm | { obstacle: string } {
  try {
    return writeRoot(root, rules);
  } catch (error) {
    if (error instanceof Obstacle) return { obstacle: error.message };
    throw error;
  }
}

function writeRoot(root: Schema, rules: StrictRules): StrictForm {
  // Shown as a choice between forms, a condition would tell the model that a forbidden call is allowed.
  const conditional = subschemasOf(root).find((schema) => schema.if ?? schema.dependentSchemas);
  if (conditional) throw new Obstacle(`${conditional.at || "it"} has a conditional rule`);

  const used = { depth: 0, properties: 0, enumValues: 0, characters: 0, longEnumCharacters: 0, optional: 0, unions: 0 };
  const definitions: Writing["definitions"] = new Map();
  const parameters = writeShape(asSingleObject(shapesOf(root)), "object", [], { rules, used, definitions });
  for (const limit of ["depth", "properties", "enumValues", "characters", "longEnumCharacters"] as const) {
    const most = rules.perTool[limit];
    if (used[limit] > most) throw new Obstacle(`it is past the limit of ${most} for ${limitNames[limit]}`);
  }
  const $defs = Object.fromEntries([...definitions.values()].map(({ name, schema = {} }) => [name, schema]));
  return {
    parameters: definitions.size ? { ...parameters, $defs } : parameters,
    optional: used.optional,
    unions: used.unions,
  };
}

function writeSchema(schema: Schema, nullable: boolean, enclosing: Enclosing, writing: Writing): JsonObject {
  const shapes = shapesOf(schema);
  const branches = shapes.flatMap((shape) => typesOf(shape).map((type) => writeShape(shape, type, enclosing, writing)));
  if (nullable || shapes.some((shape) => shape.nullable)) branches.push({ type: "null" });
  const [first, ...others] = new Map(branches.map((branch) => [JSON.stringify(branch), branch])).values();
  if (!first) throw new Obstacle(`${schema.at} allows no value`);
  if (others.length === 0) return first;
  writing.used.unions++;
  const addsOnlyNull = others.length === 1 && others[0]?.type === "null";
  if (addsOnlyNull && writing.rules.typeLists && !first.$ref) return withNullInTypeList(first);
  return { anyOf: [first, ...others] };
}

function withNullInTypeList(branch: JsonObject): JsonObject {
  const nullable: JsonObject = { ...branch, type: [branch.type ?? null, "null"] };
  if (Array.isArray(branch.enum)) nullable.enum = [...branch.enum, null];
  return nullable;
}

function writeShape(shape: Schema, type: string, enclosing: Enclosing, writing: Writing): JsonObject {
  if (type === "null") return { type };
  if (type === "object" && enclosing.includes(shape.at)) return referenceTo(shape, writing);
  if (enclosing.length > 30) throw new Obstacle("it is nested too deeply");
  const written = { type, ...assertionsOf(shape, type, writing.rules) };
  countValues(allowedValues(shape) ?? [], writing);
  if (type === "array") {
    if (shape.prefixItems || !shape.items) throw new Obstacle(`${shape.at} is a tuple, or a list of anything`);
    return { ...written, items: writeSchema(shape.items, false, [...enclosing, ""], writing) };
  }
  if (type !== "object") return written;
  const object = { ...written, ...writeMembers(shape, [...enclosing, shape.at], writing) };
  const definition = writing.definitions.get(shape.at);
  if (definition) definition.schema = object;
  return object;
}

function countValues(values: Json[], { used }: Writing): void {
  const characters = values.reduce<number>((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);
  used.enumValues += values.length;
  used.characters += characters;
  if (values.length > 250) used.longEnumCharacters = Math.max(used.longEnumCharacters, characters);
}

/** For an object that is met again within itself. */
function referenceTo(shape: Schema, { rules, definitions }: Writing): JsonObject {
  if (!rules.recursion) throw new Obstacle("it is recursive");
  const definition = definitions.get(shape.at) ?? { name: `part${definitions.size + 1}` };
  definitions.set(shape.at, definition);
  return { $ref: `#/$defs/${definition.name}` };
}

function writeMembers(shape: Schema, enclosing: Enclosing, writing: Writing): JsonObject {
  const { rules, used } = writing;
  const properties = [...(shape.properties ?? [])].filter(([, inner]) => !inner.never);
  const required = shape.required ?? [];
  if (properties.length === 0 && rules.allOrNone) throw new Obstacle(`${shape.at || "it"} has no properties`);
  const isRoot = enclosing.length === 1;
  const isMap = properties.length === 0 && !isRoot && !shape.additionalProperties?.never;
  if (isMap || shape.patternProperties || required.some((name) => !shape.properties?.has(name))) {
    throw new Obstacle(`${shape.at || "it"} takes keys that it does not list`);
  }
  // Only objects count towards the depth. The root is one, though its `at` may be "" like that of a list.
  const depth = 1 + enclosing.slice(1).filter((at) => at !== "").length;
  used.depth = Math.max(used.depth, depth);
  used.properties += properties.length;
  used.characters += properties.reduce((sum, [name]) => sum + name.length, 0);
  used.optional += properties.length - required.length;
  const members = properties.map(([name, inner]): [string, JsonObject] => {
    // Where every property must be required, null stands for leaving an optional one out.
    const nullable = rules.allRequired && !required.includes(name);
    return [name, writeSchema(inner, nullable, enclosing, writing)];
  });
  return {
    properties: Object.fromEntries(members),
    required: rules.allRequired ? properties.map(([name]) => name) : required,
    additionalProperties: false,
  };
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

function appliesTo(type: string, keyword: string): boolean {
  const types = keywordTypes.find(([pattern]) => pattern.test(keyword))?.[1];
  return !types || types.includes(type);
}

function assertionsOf(shape: Schema, type: string, rules: StrictRules): JsonObject {
  const written: JsonObject = {};
  const prose: string[] = [];
  for (const keyword of keywordsOf(shape)) {
    if (keyword === "type" || !appliesTo(type, keyword)) continue;
    if (keyword === "enum" || keyword === "const") {
      const jsonType = type === "integer" ? "number" : type;
      written.enum = allowedValues(shape)?.filter((value) => typeOf(value) === jsonType) ?? [];
    } else if (rules.carries(keyword, shape)) {
      written[keyword] = shape[keyword] as Json;
    } else {
      const verb = /Length|Items|Properties/.test(keyword) ? "have" : "be";
      prose.push(`Must ${verb} ${describeKeyword(shape, keyword)}.`);
    }
  }
  const description = [shape.description, ...prose, ...rulesInProse(shape)].filter(Boolean).join(" ");
  return description ? { description, ...written } : written;
}

function rulesInProse(shape: Schema): string[] {
  const sentences: string[] = [];
  if (shape.not) sentences.push(`Must not be ${shape.not.required?.join(" with ") ?? describeSchema(shape.not)}.`);
  if (shape.contains) sentences.push(`Must hold an item that is ${describeSchema(shape.contains)}.`);
  for (const [given, needed] of shape.dependentRequired ?? []) {
    sentences.push(`With ${given}, give ${needed.join(" and ")} too.`);
  }
  if (shape.default !== undefined && !/default/i.test(shape.description ?? "")) {
    sentences.push(`Defaults to ${brief(shape.default)}.`);
  }
  return sentences;
}

/** No strict mode takes a union at the top, so its branches become one object, and the choice is said in words. */
function asSingleObject(shapes: Schema[]): Schema {
  const [first = { at: "" }] = shapes;
  if (shapes.length <= 1) return first;
  const names = new Set(shapes.flatMap((shape) => [...(shape.properties?.keys() ?? [])]));
  const unionFor = (name: string): Schema => ({
    at: name,
    anyOf: shapes.flatMap((shape) => shape.properties?.get(name) ?? []),
  });
  const requiredSets = [...new Set(shapes.map((shape) => `(${shape.required?.join(", ") ?? ""})`))];
  const choice = requiredSets.length > 1 ? `Give one of these sets of parameters: ${requiredSets.join(" or ")}.` : "";
  return {
    at: "",
    description: [first.description, choice].filter(Boolean).join(" "),
    properties: new Map([...names].map((name) => [name, unionFor(name)])),
    required: first.required?.filter((name) => shapes.every((shape) => shape.required?.includes(name))),
  };
}
