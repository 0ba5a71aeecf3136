import { brief, type Json } from "../base/json.js";
import { counted } from "../base/text.js";
import { allowedValues, assertionKeywords, type AssertionKeyword, type Assertions } from "./schema.js";

const formatExamples = new Map([
  ["date", "a date such as 2027-03-15"],
  ["date-time", "a date and time with its zone, such as 2027-03-15T09:30:00Z"],
  ["time", "a time with its zone, such as 09:30:00Z"],
  ["duration", "an ISO 8601 duration such as PT45M"],
  ["email", "an email address such as name@example.com"],
  ["uri", "a full URI such as https://example.com/page"],
  ["uuid", "a UUID"],
  ["ipv4", "an IPv4 address"],
  ["ipv6", "an IPv6 address"],
  ["hostname", "a host name such as api.example.com"],
]);

export function describeValues(values: Json[]): string {
  const shown = values.slice(0, 50).map((value) => brief(value));
  if (values.length > shown.length) shown.push(`or ${values.length - shown.length} more`);
  return `${values.length === 1 ? "exactly" : "one of"} ${shown.join(", ")}`;
}

export function describeTypes(types: string[]): string {
  return types.map((type) => (type === "null" ? type : `${/^[aio]/.test(type) ? "an" : "a"} ${type}`)).join(" or ");
}

const phrases: Record<AssertionKeyword, (schema: Required<Assertions>) => string> = {
  type: (schema) => describeTypes(schema.type),
  enum: (schema) => describeValues(schema.enum),
  const: (schema) => describeValues([schema.const]),
  minimum: (schema) => `at least ${schema.minimum}`,
  maximum: (schema) => `at most ${schema.maximum}`,
  exclusiveMinimum: (schema) => `more than ${schema.exclusiveMinimum}`,
  exclusiveMaximum: (schema) => `less than ${schema.exclusiveMaximum}`,
  multipleOf: (schema) => `a multiple of ${schema.multipleOf}`,
  minLength: (schema) => `at least ${counted(schema.minLength, "character")}`,
  maxLength: (schema) => `at most ${counted(schema.maxLength, "character")}`,
  pattern: (schema) => `text that matches ${schema.pattern}`,
  format: (schema) => formatExamples.get(schema.format) ?? `in the format ${schema.format}`,
  minItems: (schema) => `at least ${counted(schema.minItems, "item")}`,
  maxItems: (schema) => `at most ${counted(schema.maxItems, "item")}`,
  uniqueItems: () => "no item twice",
  minProperties: (schema) => `at least ${counted(schema.minProperties, "key")}`,
  maxProperties: (schema) => `at most ${counted(schema.maxProperties, "key")}`,
};

/** What one keyword allows, in words that follow "Expected". */
export function describeKeyword(schema: Assertions, keyword: AssertionKeyword): string {
  return phrases[keyword](schema as Required<Assertions>);
}

export function keywordsOf(schema: Assertions): AssertionKeyword[] {
  return assertionKeywords.filter((key) => schema[key] !== undefined && (key === "const" || schema[key] !== false));
}

/** Longer than a pattern that someone writes beside a format, to narrow it. */
const longPattern = 60;

/** zod writes a format out again as a pattern, which is no constraint of its own, and which nobody can read. */
export function spellsOutFormat({ format = "", pattern = "" }: Assertions): boolean {
  return formatExamples.has(format) && pattern.length > longPattern;
}

export function tellingKeywordsOf(schema: Assertions): AssertionKeyword[] {
  return keywordsOf(schema).filter((keyword) => keyword !== "pattern" || !spellsOutFormat(schema));
}

/** All that a schema says about a value by itself. */
export function describeSchema(schema: Assertions): string {
  const values = allowedValues(schema);
  if (values) return describeValues(values);
  const stated = tellingKeywordsOf(schema).map((keyword) => describeKeyword(schema, keyword));
  return stated.join(", ") || "any value";
}
