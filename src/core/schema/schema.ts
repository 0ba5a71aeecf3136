import type { Json } from "../base/json.js";

/** The keywords that test one value by itself. */
export interface Assertions {
  type?: string[];
  enum?: Json[];
  const?: Json;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minProperties?: number;
  maxProperties?: number;
}

export const lowerBounds = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"] as const;
export const upperBounds = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"] as const;
export const assertionKeywords = [
  "type",
  "enum",
  "const",
  ...lowerBounds,
  ...upperBounds,
  "multipleOf",
  "pattern",
  "format",
  "uniqueItems",
] as const;
export type AssertionKeyword = (typeof assertionKeywords)[number];

/** A schema of any dialect, in the terms of 2020-12. References are links, so it may hold cycles. */
export interface Schema extends Assertions {
  /** Where it stands in the schema as written. */
  at: string;
  /** The schema `false`. */
  never?: boolean;
  nullable?: boolean;
  description?: string;
  default?: Json;
  examples?: Json[];

  properties?: Map<string, Schema>;
  patternProperties?: Map<string, Schema>;
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Map<string, string[]>;
  dependentSchemas?: Map<string, Schema>;

  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;

  /** Holds the target of a `$ref` too. */
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
}

/** The subschemas that apply to the same value as the schema itself. */
export function besides(schema: Schema): Schema[] {
  const { allOf = [], anyOf = [], oneOf = [], dependentSchemas = [] } = schema;
  const all = [...allOf, ...anyOf, ...oneOf, ...dependentSchemas.values(), schema.not, schema.if];
  return [...all, schema.then, schema.else].filter((inner) => inner !== undefined);
}

/** The subschemas that apply to the members of the value. */
export function beneath(schema: Schema): Schema[] {
  const { properties = [], patternProperties = [], prefixItems = [] } = schema;
  const named = [...properties.values(), ...patternProperties.values(), ...prefixItems];
  const rest = [schema.additionalProperties, schema.unevaluatedProperties, schema.propertyNames];
  return [...named, ...rest, schema.items, schema.unevaluatedItems, schema.contains].filter((x) => x !== undefined);
}

export function allowedValues(schema: Assertions): Json[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** Every subschema that can be reached, once each. */
export function subschemasOf(root: Schema): Schema[] {
  const found = new Set([root]);
  for (const schema of found) for (const inner of [...besides(schema), ...beneath(schema)]) found.add(inner);
  return [...found];
}
