import { Ajv, type ValidateFunction } from "ajv";
import { canonical, equal, type Json } from "../../base/json.js";
import { describeKeyword, keywordsOf, spellsOutFormat } from "../describe.js";
import { patternOf } from "../pattern.js";
import type { AssertionKeyword, Schema } from "../schema.js";
import type { Fault } from "./fault.js";
import { formats } from "./formats.js";

const regExp = Object.assign((source: string) => patternOf(source), { code: "patternOf" });
const ajv = new Ajv({
  allErrors: true,
  strict: false,
  strictNumbers: true,
  meta: false,
  validateSchema: false,
  logger: false,
  code: { regExp },
  formats,
});

// ajv's own equality throws on an object with a `toString` key, and its tolerance for `multipleOf` is absolute, which
// refuses large amounts of money.
const replacements: Record<string, (stated: never, value: Json) => boolean> = {
  enum: (values: Json[], value) => values.some((allowed) => equal(allowed, value)),
  const: (allowed: Json, value) => equal(allowed, value),
  uniqueItems: (_: boolean, value) => !Array.isArray(value) || new Set(value.map(canonical)).size === value.length,
  multipleOf: (step: number, value) => typeof value !== "number" || isMultiple(value, step),
};
for (const [keyword, validate] of Object.entries(replacements)) {
  ajv.removeKeyword(keyword).addKeyword({ keyword, validate: validate as () => boolean, errors: false });
}

function isMultiple(value: number, step: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  return Number.isInteger(Number((value / step).toPrecision(15)));
}

const byText = new Map<string, ValidateFunction>();
const bySchema = new WeakMap<Schema, ValidateFunction>();

/** Most subschemas of a tool set say the same few things, so each distinct one is compiled once. */
function validatorOf(schema: Schema): ValidateFunction {
  let validate = bySchema.get(schema);
  if (validate) return validate;
  const assertions = Object.fromEntries(keywordsOf(schema).map((keyword) => [keyword, schema[keyword]]));
  const text = JSON.stringify(assertions);
  validate = byText.get(text) ?? ajv.compile(assertions);
  byText.set(text, validate);
  bySchema.set(schema, validate);
  return validate;
}

/** The faults of a value by itself, without a look at its members. */
export function assertionFaults(schema: Schema, value: Json, path: string): Fault[] {
  const validate = validatorOf(schema);
  if (validate(value)) return [];
  const broken = (validate.errors ?? []).map(({ keyword }) => keyword as AssertionKeyword);
  return broken.flatMap((keyword): Fault[] => {
    if (keyword !== "pattern" || !spellsOutFormat(schema))
      return [{ keyword, path, got: value, expected: { [keyword]: schema[keyword] } }];
    const expected = `${describeKeyword(schema, "format")}, in just that form`;
    return broken.includes("format") ? [] : [{ keyword, path, got: value, expected }];
  });
}
