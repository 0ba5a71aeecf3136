import { equal } from "../base/json.js";
import { allowedValues, lowerBounds, upperBounds, type Schema } from "./schema.js";

const mostShapes = 64;
const cache = new WeakMap<Schema, Schema[]>();

/**
 * The forms that a value may take: one flat schema for each branch of a union, with `$ref` and `allOf` merged in.
 * It is a view for making values and for reading a schema. It is not exact, so it never decides a verdict.
 */
export function shapesOf(schema: Schema): Schema[] {
  let shapes = cache.get(schema);
  if (shapes) return shapes;
  const { allOf = [], anyOf, oneOf, ...own } = schema;
  const met = { at: schema.at, allOf: [schema.if, schema.then].filter((part) => part !== undefined) };
  const conditional = schema.if && [schema.else ?? { at: schema.at }, met];
  const choices = [...allOf.map((part) => [part]), anyOf, oneOf, conditional].filter(
    (branches) => branches !== undefined,
  );
  shapes = choices.reduce<Schema[]>(
    (sofar, branches) => {
      const parts = branches.flatMap(shapesOf);
      return sofar.flatMap((shape) => parts.map((part) => merge(shape, part))).slice(0, mostShapes);
    },
    [own],
  );
  shapes = shapes.filter((shape) => !shape.never && shape.type?.length !== 0);
  cache.set(schema, shapes);
  return shapes;
}

function both(a: Schema, b: Schema): Schema {
  return { at: a.at, allOf: [a, b] };
}

function merge(a: Schema, b: Schema): Schema {
  const merged: Schema = { ...b, ...a, at: b.properties && !a.properties ? b.at : a.at };
  for (const key of lowerBounds)
    if (a[key] !== undefined && b[key] !== undefined) merged[key] = Math.max(a[key], b[key]);
  for (const key of upperBounds)
    if (a[key] !== undefined && b[key] !== undefined) merged[key] = Math.min(a[key], b[key]);
  if (a.type && b.type) {
    const admits = (types: string[], type: string): boolean =>
      types.includes(type) || (type === "integer" && types.includes("number"));
    const [first, second] = [a.type, b.type];
    merged.type = [...new Set([...first, ...second])].filter((type) => admits(first, type) && admits(second, type));
  }
  if (a.enum && b.enum) merged.enum = a.enum.filter((value) => b.enum?.some((other) => equal(value, other)));
  if (a.required && b.required) merged.required = [...new Set([...a.required, ...b.required])];
  if (a.items && b.items) merged.items = both(a.items, b.items);
  if (a.properties && b.properties) {
    merged.properties = new Map(a.properties);
    for (const [name, inner] of b.properties) {
      const first = a.properties.get(name);
      merged.properties.set(name, first ? both(first, inner) : inner);
    }
  }
  // A closed part forbids what only the other part lists.
  for (const closed of [a, b].filter((part) => part.additionalProperties?.never && !part.patternProperties))
    if (merged.properties)
      merged.properties = new Map([...merged.properties].filter(([name]) => closed.properties?.has(name)));
  if (b.additionalProperties?.never && !b.patternProperties) merged.additionalProperties = b.additionalProperties;
  return merged;
}

/** The one type that a shape is about, guessed from its keywords where it names none. */
export function mainType(shape: Schema): string | undefined {
  if (shape.type) return shape.type.find((type) => type !== "null") ?? "null";
  const [value] = allowedValues(shape) ?? [];
  if (value !== undefined && typeof value !== "object") return typeof value;
  if (shape.properties ?? shape.required ?? shape.additionalProperties) return "object";
  if (shape.items ?? shape.prefixItems ?? shape.minItems ?? shape.maxItems) return "array";
  if (shape.pattern ?? shape.format ?? shape.minLength ?? shape.maxLength) return "string";
  const bound = shape.minimum ?? shape.maximum ?? shape.exclusiveMinimum ?? shape.exclusiveMaximum ?? shape.multipleOf;
  return bound === undefined ? undefined : "number";
}

export function isNumeric(shape: Schema): boolean {
  return mainType(shape) === "number" || mainType(shape) === "integer";
}

/** Without the branch that only makes a value nullable. */
export function valueShapesOf(schema: Schema): Schema[] {
  const shapes = shapesOf(schema).filter((shape) => mainType(shape) !== "null");
  return shapes.length ? shapes : shapesOf(schema);
}

/** The schema of one member of a value of this shape. */
export function memberSchema(shape: Schema, key: string): Schema | undefined {
  if (mainType(shape) === "array") return shape.prefixItems?.[Number(key)] ?? shape.items;
  return shape.properties?.get(key) ?? shape.additionalProperties;
}

/** The shapes that the value under these keys may have. */
export function shapesAt(root: Schema, keys: string[]): Schema[] {
  return keys.reduce((shapes, key) => {
    const members = new Set(shapes.flatMap((shape) => memberSchema(shape, key) ?? []));
    return [...members].flatMap(valueShapesOf).slice(0, mostShapes);
  }, valueShapesOf(root));
}

export function acceptsNull(schema: Schema): boolean {
  return shapesOf(schema).some((shape) => shape.nullable ?? shape.type?.includes("null"));
}

export const isContainer = (shape: Schema): boolean =>
  !allowedValues(shape) && /object|array/.test(mainType(shape) ?? "");

/** Some servers take an object as JSON text too, and say so with a bare string beside it. No request is made of that. */
export function meantShapesOf(schema: Schema): Schema[] {
  const shapes = valueShapesOf(schema);
  const isBareText = (shape: Schema): boolean =>
    mainType(shape) === "string" && !allowedValues(shape) && !shape.format && !shape.pattern;
  const meant = shapes.some((shape) => mainType(shape) === "object")
    ? shapes.filter((shape) => !isBareText(shape))
    : shapes;
  const isShapeless = (shape: Schema): boolean => mainType(shape) === "object" && !shape.properties?.size;
  return meant.every(isShapeless) ? meant : meant.filter((shape) => !isShapeless(shape));
}
