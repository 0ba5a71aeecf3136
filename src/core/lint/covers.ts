import { equal } from "../base/json.js";
import { keywordsOf } from "../schema/describe.js";
import { allowedValues, type AssertionKeyword, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { fits } from "../schema/validate/fits.js";

/** Members are followed this far down, which also ends a recursive schema. */
const deepest = 4;

/** No attempt is made to prove that a value meets one of these. */
const opaqueKeywords = [
  "never",
  "oneOf",
  "not",
  "if",
  "patternProperties",
  "propertyNames",
  "dependentRequired",
  "dependentSchemas",
  "unevaluatedProperties",
  "unevaluatedItems",
  "prefixItems",
  "contains",
] as const;

function keepsKeyword(shape: Schema, wide: Schema, keyword: AssertionKeyword): boolean {
  const [own, bound] = [shape[keyword], wide[keyword]];
  if (own === undefined || bound === undefined) return false;
  if (keyword === "type") {
    const admits = (type: string): boolean =>
      (wide.type ?? []).some((other) => other === type || (other === "number" && type === "integer"));
    return shape.type?.every(admits) ?? false;
  }
  if (/^min|Minimum$/.test(keyword)) return Number(own) >= Number(bound);
  if (/^max|Maximum$/.test(keyword)) return Number(own) <= Number(bound);
  return equal(own, bound);
}

function coversMembers(wide: Schema, shape: Schema, depth: number): boolean {
  const coversMember = (outer: Schema | undefined, inner: Schema | undefined): boolean =>
    outer === undefined || covers(outer, inner ?? { at: shape.at }, depth + 1);
  const memberOf = (holder: Schema, name: string): Schema | undefined =>
    holder.properties?.get(name) ?? holder.additionalProperties;
  const names = [...(wide.properties?.keys() ?? []), ...(shape.properties?.keys() ?? [])];
  return (
    (wide.required ?? []).every((name) => shape.required?.includes(name)) &&
    names.every((name) => coversMember(memberOf(wide, name), memberOf(shape, name))) &&
    coversMember(wide.additionalProperties, shape.additionalProperties) &&
    coversMember(wide.items, shape.items)
  );
}

function coversShape(wide: Schema, shape: Schema, depth: number): boolean {
  if (shape.nullable && !wide.nullable) return false;
  const values = allowedValues(shape);
  if (values) return values.every((value) => fits(wide, value, false));
  if (opaqueKeywords.some((keyword) => wide[keyword]) || shape.patternProperties || shape.prefixItems) return false;
  return (
    keywordsOf(wide).every((keyword) => keepsKeyword(shape, wide, keyword)) &&
    coversMembers(wide, shape, depth) &&
    (wide.allOf ?? []).every((part) => coversShape(part, shape, depth)) &&
    (wide.anyOf?.some((branch) => coversShape(branch, shape, depth)) ?? true)
  );
}

/** Whether every value that meets `narrow` meets `wide` too. It errs only towards false. */
export function covers(wide: Schema, narrow: Schema, depth = 0): boolean {
  return depth <= deepest && shapesOf(narrow).every((shape) => coversShape(wide, shape, depth));
}
