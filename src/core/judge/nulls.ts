import { isObject, type Json } from "../base/json.js";
import type { Schema } from "../schema/schema.js";
import { acceptsNull, memberSchema, valueShapesOf } from "../schema/shapes.js";

/** Where a schema was sent with every field required, `null` is how a model leaves an optional one out. */
export function withoutAddedNulls(schemas: Schema[], value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  const shapes = [...new Set(schemas)].flatMap(valueShapesOf);
  const inner = (key: string, member: Json): Json =>
    withoutAddedNulls(
      shapes.flatMap((shape) => memberSchema(shape, key) ?? []),
      member,
    );
  if (!isObject(value)) return value.map((item, index) => inner(`${index}`, item));
  const isAdded = (key: string): boolean => {
    const declared = shapes.flatMap((shape) => shape.properties?.get(key) ?? []);
    const requiring = shapes.filter((shape) => shape.required?.includes(key));
    const isOwnNull = requiring.some((shape) => [shape.properties?.get(key) ?? []].flat().some(acceptsNull));
    return declared.length > 0 && requiring.length < shapes.length && !isOwnNull;
  };
  const kept = Object.entries(value).filter(([key, member]) => member !== null || !isAdded(key));
  return Object.fromEntries(kept.map(([key, member]) => [key, inner(key, member)]));
}
