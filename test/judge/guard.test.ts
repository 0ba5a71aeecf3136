import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/base/input-error.js";
import { readSchema } from "../../src/core/schema/read-schema.js";
import { violationsOf } from "../../src/core/schema/validate/violations.js";
import { createGuard } from "../../src/index.js";
import { bucketTools, fixture } from "../support/cli.js";
import { object, places } from "../support/tools.js";

const guardOf = (parameters, options?) => createGuard([{ name: "t", parameters }], options);
const faults = (parameters, args, options?) =>
  places(guardOf(parameters, options).check({ name: "t", arguments: args }).violations ?? []);

test.each(fixture("schemas.jsonl"))("schema $id", ({ parameters, calls, refusedNaming }) => {
  if (refusedNaming) expect(() => guardOf(parameters)).toThrow(refusedNaming);
  for (const call of calls ?? []) expect(faults(parameters, call.arguments)).toEqual(places(call.violations));
});

test("a refusal tells the model the path, what came and what is allowed", () => {
  const guard = createGuard(bucketTools);
  const { message } = guard.check({ name: "create_bucket", arguments: '{"region": "mars"}' });
  expect(message).toContain('/region: Got "mars". Expected one of "us-east-1", "us-west-2", "eu-central-1".');
  expect(message).toContain("/bucket_name: It is required, and missing.");
  expect(guard.check({ name: "list_buckets", arguments: "" })).toEqual({ ok: true, arguments: {} });
});

const circle = object({ kind: { const: "circle" }, radius: { type: "number" } }, { required: ["kind", "radius"] });
const label = object({ kind: { const: "label" }, text: { type: "string" } }, { required: ["kind", "text"] });
const text = { type: "string" };

test.each([
  ["a tag that names no branch", { anyOf: [circle, label] }, { kind: "star", radius: 5 }, ["enum /v/kind"]],
  ["a missing tag", { oneOf: [circle, label] }, { text: "a" }, ["required /v/kind"]],
  [
    "a key of the other branch",
    { oneOf: [circle, label] },
    { kind: "circle", radius: 1, text: "a" },
    ["unknown-property /v/text"],
  ],
  ["a type that no branch has", { anyOf: [circle, text] }, 3, ["type /v"]],
  ["a union of constants", { anyOf: [{ const: "a" }, { const: "b" }] }, "c", ["enum /v"]],
  ["a number beside a keyword", { anyOf: [{ enum: ["auto"] }, { type: "integer", minimum: 1 }] }, 0, ["range /v"]],
  ["branches without a tag", { anyOf: [object({ a: text }), object({ b: text })] }, { a: 1 }, ["type /v/a"]],
  ["keys of two branches that both fit", { anyOf: [object({ a: text }), object({ b: text })] }, { a: "", b: "" }, []],
  [
    "one of two required keys",
    object({ a: text, b: text }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
    { a: "", b: "" },
    ["other /v"],
  ],
  [
    "a key that only a condition declares",
    object({ a: text }, { if: { required: ["a"] }, then: object({ b: text }) }),
    { a: "", b: "" },
    [],
  ],
  [
    "an object declared in two parts",
    { allOf: [object({ o: object({ a: text }) }), object({ o: object({ b: text }) })] },
    { o: { a: "", b: "" } },
    [],
  ],
  ["an explicitly open object", object({ a: text }, { additionalProperties: true }), { b: 1 }, []],
  ["a wrong type in an enum", { type: "string", enum: ["a"] }, null, ["type /v"]],
  ["a large amount of money", { multipleOf: 0.01 }, 123456789.99, []],
  ["objects with a toString key", { uniqueItems: true }, [{ toString: 1 }, { toString: 1 }], ["other /v"]],
  ["a key with a slash", object({ "a/b": text }), { "a/b": 1 }, ["type /v/a~1b"]],
  ["Python's pattern", { pattern: "(?i)\\A(?P<x>abc)\\Z" }, "ABC", []],
  [
    "Gemini's spelling",
    { type: "ARRAY", min_items: "2", items: { any_of: [{ type: "INTEGER", enum: ["1"] }] } },
    [1],
    ["length /v"],
  ],
  ["a pattern that needs the u flag and has a needless escape", { pattern: "^[\\p{L}\\-\\_ ]+$" }, "Zoë_", []],
  ["Go's and PCRE's classes", { pattern: "^[[:alnum:]_-]+\\pL$" }, "ab-é", []],
  ["Python's open count", { pattern: "^[a-z]{,5}$" }, "abc", []],
  ["plain text for base64", { format: "byte" }, "Hello, world!\n", ["format /v"]],
  ["base64 in lines", { format: "byte" }, "SGVsbG8g\ndGVhbQ==\n", []],
  ["a URL on this computer", { format: "url" }, "http://localhost:3000/x", []],
  ["a zone without minutes", { format: "date-time" }, "2028-01-01T10:00:00+01", ["format /v"]],
])("%s", (_, schema, value, expected) => {
  expect(faults(object({ v: schema }), { v: value })).toEqual(expected);
});

test("closeObjects: false is plain JSON Schema", () => {
  expect(faults(object({ a: text }), { b: 1 }, { closeObjects: false })).toEqual([]);
});

test.each(['{"v": {"a": 1, "a": 1}}', '{"v": 1, "\\u0076": 2}', '{"v": "a", "v": "b\\u003a"}'])(
  "a key given twice in %s",
  (args) => {
    expect(faults(object({ v: {} }), args)).toEqual(["malformed"]);
  },
);

test("what cannot be checked within the limits is refused, and does not hang", () => {
  const check = (schema, args) => guardOf(object({ v: schema })).check({ name: "t", arguments: args }).message;
  expect(check({ pattern: "^(a+)+$" }, { v: `${"a".repeat(60)}!` })).toContain("could not be checked");
  expect(check({}, `{"v": ${"[".repeat(5000)}${"]".repeat(5000)}}`)).toContain("nested more than");
  expect(check({}, { v: "a".repeat(2 ** 21) })).toContain("longer than");
});

test("a deep value in a recursive union is judged in few steps", () => {
  const node = (kind) => object({ kind: { const: kind }, next: { $ref: "#" } });
  const deep = Array.from({ length: 40 }).reduce((next) => ({ kind: "c", next }), { kind: "z" });
  expect(faults({ anyOf: ["a", "b", "c"].map(node) }, deep)).toEqual([`enum ${"/next".repeat(40)}/kind`]);
});

const doubling = Object.fromEntries(
  Array.from({ length: 25 }, (_, n) => [
    n,
    n ? object({ a: { $ref: `#/$defs/${n - 1}` }, b: { $ref: `#/$defs/${n - 1}` } }) : text,
  ]),
);

test.each([
  [object({ a: { type: "text" } }), "/properties/a/type"],
  [object({ a: { pattern: "(" } }), "/properties/a"],
  [object({ a: { $ref: "#/properties/a" } }), "without end"],
  [{ $ref: "#/$defs/24", $defs: doubling }, "written out"],
  [Array.from({ length: 70 }).reduce((items) => ({ items }), {}), "schemas deep"],
  [{ type: "string" }, "an object"],
])("an unusable schema is refused with its tool and place (%#)", (schema, place) => {
  expect(() => guardOf(schema)).toThrow(new RegExp(`^tool t, .*${place}`));
});

const keys = fc.constantFrom("a", "b", "c");
const { value, schema } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 2.5, "", "a", "bb"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(keys, tie("value"), { noNullPrototype: true }),
  ),
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      true,
      false,
      text,
      { type: "integer" },
      { type: "object" },
      { minimum: 1 },
      { enum: ["a", 1] },
      { required: ["a"] },
      { maxItems: 1 },
    ),
    fc
      .tuple(
        fc.constantFrom("anyOf", "oneOf", "allOf", "prefixItems"),
        fc.array(tie("schema"), { minLength: 1, maxLength: 3 }),
      )
      .map(([key, parts]) => ({ [key]: parts })),
    fc.record(
      {
        properties: fc.dictionary(keys, tie("schema")),
        additionalProperties: tie("schema"),
        items: tie("schema"),
        not: tie("schema"),
      },
      { requiredKeys: [] },
    ),
    fc.record({ if: tie("schema"), then: tie("schema"), else: tie("schema") }),
  ),
}));

test("with open objects, the judge agrees with ajv on whole schemas", () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const agrees = fc.property(schema, fc.array(value, { minLength: 8 }), (written, values) => {
    const [validate, read] = [ajv.compile(written), readSchema(written)];
    for (const one of values) expect(violationsOf(read, one, { closeObjects: false }).length === 0).toBe(validate(one));
  });
  fc.assert(agrees, { seed: 1, numRuns: 400 });
});

test("any JSON as a schema is read, or refused with an InputError", () => {
  const keywords = fc.constantFrom(
    ..."type enum required properties items $ref $id anyOf pattern minimum format nullable dependencies $defs const".split(
      " ",
    ),
  );
  const { junk } = fc.letrec((tie) => ({
    junk: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom("#", "object", "#/properties"),
      fc.dictionary(keywords, tie("junk"), { maxKeys: 3 }),
    ),
  }));
  const survives = fc.property(fc.dictionary(keywords, junk, { maxKeys: 3 }), value, (written, args) => {
    try {
      expect(guardOf(written).check({ name: "t", arguments: args })).toHaveProperty("ok");
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 2000 });
});

test("an integer past 2^53 is never handed back rounded, and a BigInt is checked like any number", () => {
  const ids = { type: "array", uniqueItems: true, items: { type: "integer" } };
  const guard = createGuard([{ name: "t", parameters: { properties: { id: { type: "integer", minimum: 1 }, ids } } }]);
  const check = (given) => guard.check({ name: "t", arguments: given });
  for (const given of ['{"id": 9007199254740993}', { id: 9007199254740993n }, { id: 0n }])
    expect(check(given)).toMatchObject({ ok: false, violations: [{ kind: "range", path: "/id" }] });
  expect(check({ id: 7n })).toEqual({ ok: true, arguments: { id: 7 } });
  expect(check('{"id": 9007199254740992}').ok).toBe(true);
  expect(check('{"ids": [9007199254740992, 9007199254740993]}').violations).toMatchObject([{ path: "/ids/1" }]);
  const throwing = {
    toJSON: () => {
      throw new Error();
    },
  };
  expect(check({ id: throwing })).toMatchObject({ ok: false, violations: [{ kind: "other" }] });
});
