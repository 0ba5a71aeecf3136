import { messageOf } from "../base/input-error.js";
import { brief, isObject, oversize, type Json, type JsonObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { child, valueAt } from "../base/pointer.js";
import { standardNode } from "./flavours.js";
import { patternOf } from "./pattern.js";
import { ignoresSiblings, referencesOf, schemaError, type Bindings } from "./references.js";
import { assertionKeywords, beneath, besides, lowerBounds, upperBounds, type Schema } from "./schema.js";

const typeNames = ["object", "array", "string", "integer", "number", "boolean", "null"];
const isText = (value: Json): value is string => typeof value === "string";
const isNames = (value: Json): value is string[] => Array.isArray(value) && value.every(isText);
const isSchema = (value: Json | undefined): boolean => isObject(value) || typeof value === "boolean";

const singles = [
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "unevaluatedItems",
  "contains",
  "not",
  "if",
  "then",
  "else",
] as const;
const lists = ["allOf", "anyOf", "oneOf", "prefixItems"] as const;
const maps = ["properties", "patternProperties", "dependentSchemas"] as const;

const expectations: [keywords: readonly string[], wanted: string, holds: (value: Json) => boolean][] = [
  [["type"], `one of ${typeNames.join(", ")}`, (type) => [type].flat().every((x) => typeNames.includes(x as string))],
  [[...lowerBounds, ...upperBounds, "minContains", "maxContains"], "a number", Number.isFinite],
  [["multipleOf"], "a number above 0", (value) => typeof value === "number" && value > 0],
  [["pattern", "format", "$ref", "$dynamicRef", "$recursiveRef"], "text", isText],
  [["uniqueItems"], "true or false", (value) => typeof value === "boolean"],
  [["required"], "a list of names", isNames],
  [["enum", ...lists], "a list", Array.isArray],
  [["anyOf", "oneOf", "type"], "a list that is not empty", (value) => [value].flat().length > 0],
  [[...maps, "dependencies", "dependentRequired"], "an object", isObject],
  [["dependentRequired"], "lists of names", (value) => Object.values(value as JsonObject).every(isNames)],
];

/** Reads a schema of any supported dialect. Throws an InputError with the place if it cannot be used. */
export function readSchema(document: Json): Schema {
  const tooLarge = oversize(document);
  if (tooLarge) throw schemaError("", `it ${tooLarge}`);
  const references = referencesOf(document);
  // A schema that is reached under different bindings of its dynamic anchors is read once for each.
  const nodes = new Map<string, { schema: Schema; bindings: Bindings }>();

  function linkUnder(outer: Bindings, at: string): Schema {
    const bindings = references.entering(at, outer);
    const key = JSON.stringify(bindings) + at;
    const node = nodes.get(key) ?? { schema: { at }, bindings };
    if (nodes.set(key, node).size > limits.schemaNodes)
      throw schemaError("", `it holds more than ${limits.schemaNodes} schemas`);
    return node.schema;
  }

  const root = linkUnder({}, "");
  // A map's iterator also visits what is added while it runs.
  for (const { schema, bindings } of nodes.values()) {
    const { at } = schema;
    const link = (target: string): Schema => linkUnder(bindings, target);
    const written = valueAt(document, at);
    if (!isSchema(written)) throw schemaError(at, `expected a schema, found ${brief(written ?? null)}`);
    if (written === false) schema.never = true;
    if (!isObject(written)) continue;
    const node = standardNode(written);
    checkKeywords(node, at);
    readAnnotations(schema, node);
    const spelled = (keyword: string): string =>
      keyword in written ? keyword : keyword.replace(/[A-Z]/, "_$&").toLowerCase();
    if (node.$ref === undefined || !ignoresSiblings(references.scopeOf(at))) {
      readKeywords(schema, node, (keyword, ...keys) => link([spelled(keyword), ...keys].reduce(child, at)));
    }
    for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
      const reference = node[keyword];
      if (typeof reference !== "string") continue;
      schema.allOf = [
        ...(schema.allOf ?? []),
        link(references.resolve(reference, at, keyword === "$ref" ? undefined : bindings)),
      ];
    }
  }
  checkSize(root);
  checkCycles([...nodes.values()].map(({ schema }) => schema));
  return root;
}

function checkKeywords(node: JsonObject, at: string): void {
  for (const [keywords, wanted, holds] of expectations) {
    for (const keyword of keywords) {
      const value = node[keyword];
      if (value === undefined || holds(value)) continue;
      throw schemaError(child(at, keyword), `expected ${wanted}, found ${brief(value)}`);
    }
  }
  for (const pattern of [node.pattern ?? [], Object.keys(node.patternProperties ?? {})].flat() as string[]) {
    try {
      patternOf(pattern);
    } catch (error) {
      throw schemaError(at, `the pattern ${pattern} cannot be read (${messageOf(error)})`);
    }
  }
}

function readAnnotations(schema: Schema, node: JsonObject): void {
  if (node.nullable === true) schema.nullable = true;
  if (typeof node.description === "string") schema.description = node.description;
  if (node.default !== undefined) schema.default = node.default;
  const examples = [...(Array.isArray(node.examples) ? node.examples : []), ...(node.example ? [node.example] : [])];
  if (examples.length) schema.examples = examples;
}

function readKeywords(schema: Schema, node: JsonObject, link: (keyword: string, ...keys: string[]) => Schema): void {
  for (const keyword of [...assertionKeywords, "required", "minContains", "maxContains"]) {
    if (node[keyword] !== undefined) Object.assign(schema, { [keyword]: node[keyword] });
  }
  if (node.type !== undefined) schema.type = [node.type].flat() as string[];
  const linkList = (keyword: string): Schema[] => Object.keys(node[keyword] ?? []).map((key) => link(keyword, key));
  for (const keyword of singles) if (node[keyword] !== undefined) schema[keyword] = link(keyword);
  for (const keyword of lists) if (node[keyword]) schema[keyword] = linkList(keyword);
  for (const keyword of maps) {
    if (node[keyword]) schema[keyword] = new Map(Object.keys(node[keyword]).map((name) => [name, link(keyword, name)]));
  }
  if (Array.isArray(node.items)) {
    schema.prefixItems = linkList("items");
    if (node.additionalItems !== undefined) schema.items = link("additionalItems");
  } else if (node.items !== undefined) schema.items = link("items");
  for (const keyword of ["dependencies", "dependentRequired"]) {
    for (const [name, value] of Object.entries((node[keyword] ?? {}) as JsonObject)) {
      if (isNames(value)) (schema.dependentRequired ??= new Map()).set(name, value);
      else (schema.dependentSchemas ??= new Map()).set(name, link(keyword, name));
    }
  }
}

function checkSize(root: Schema): void {
  const sizes = new Map<Schema, number>();
  const sizeOf = (schema: Schema, depth: number): number => {
    const known = sizes.get(schema);
    if (known) return known;
    if (depth > limits.schemaDepth) throw schemaError(schema.at, `it is more than ${limits.schemaDepth} schemas deep`);
    sizes.set(schema, 1);
    const size = [...besides(schema), ...beneath(schema)].reduce((sum, inner) => sum + sizeOf(inner, depth + 1), 1);
    if (size > limits.schemaNodes) {
      throw schemaError(schema.at, `with its references written out it holds more than ${limits.schemaNodes} schemas`);
    }
    sizes.set(schema, size);
    return size;
  };
  sizeOf(root, 0);
}

/** A schema may refer to itself for a member of the value, but not for the value itself: that would never end. */
function checkCycles(schemas: Schema[]): void {
  const open = new Set<Schema>();
  const done = new Set<Schema>();
  const visit = (schema: Schema): void => {
    if (done.has(schema)) return;
    if (open.has(schema)) throw schemaError(schema.at, "its $ref leads back to itself without end");
    open.add(schema);
    besides(schema).forEach(visit);
    done.add(schema);
  };
  schemas.forEach(visit);
}
