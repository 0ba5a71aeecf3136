import fc from "fast-check";
import { expect, test } from "vitest";
import { lint } from "../../src/core/lint/lint.js";
import { fits } from "../../src/core/schema/validate/fits.js";
import { object, toolOf } from "../support/tools.js";

const text = { type: "string" };
const count = { type: "integer" };
const requiring = (properties, more = {}) => object(properties, { required: Object.keys(properties), ...more });
const closed = { additionalProperties: false };

const findingsOn = (tool) => lint([tool], { settings: {} }).filter(({ rule }) => rule.startsWith("impossible-"));

test.each([
  ["its own bounds", { anyOf: [text, { ...count, minimum: 2, maximum: 1 }] }, ["anyOf/1"]],
  ["the type beside it", { ...text, anyOf: [{ minLength: 1 }, { type: "null" }] }, ["anyOf/1"]],
  ["the type beside all", { ...text, anyOf: [count, { type: "null" }] }, ["anyOf/0", "anyOf/1"]],
  [
    "a closed holder",
    object({ b: text }, { ...closed, anyOf: [{ required: ["b"] }, requiring({ c: text })] }),
    ["anyOf/1"],
  ],
  [
    "a tag that is not listed",
    object({ kind: { enum: ["x"] } }, { oneOf: ["x", "y"].map((tag) => requiring({ kind: { const: tag } })) }),
    ["oneOf/1"],
  ],
  ["a twin", { oneOf: [text, { ...text, description: "A name." }] }, ["oneOf/0", "oneOf/1"]],
  ["a wider type", { oneOf: [{ enum: ["me"] }, text] }, ["oneOf/0"]],
  ["an open object", { oneOf: [requiring({ b: text }), requiring({ b: text, c: text })] }, ["oneOf/1"]],
  ["nothing: closed objects", { oneOf: [requiring({ b: text }, closed), requiring({ b: text, c: text }, closed)] }, []],
  ["nothing: branches that overlap", { oneOf: [{ required: ["b"] }, { required: ["c"] }] }, []],
  ["nothing: a wider branch of anyOf", { anyOf: [count, { type: "number" }] }, []],
  ["nothing: zod's way to say optional", { anyOf: [{ not: {} }, text] }, []],
])("a branch is ruled out by %s", (_, schema, branches) => {
  expect(findingsOn(toolOf(object({ a: schema })))).toMatchObject(
    branches.map((branch) => ({ rule: "impossible-branch", path: "/a", schemaPath: `/properties/a/${branch}` })),
  );
});

test("no value that a union takes meets a branch that is called impossible", () => {
  const scalars = [null, true, 0, 1, 1.5, 3, "", "a", "abc"];
  const objects = [undefined, ...scalars].flatMap((b) =>
    [undefined, 1, "a"].map((c) => JSON.parse(JSON.stringify({ b, c }))),
  );
  const values = [...scalars, ...objects, [], [1], ["a"]];
  const keywords = {
    type: fc.constantFrom("string", "integer", "number", "object", "array", ["string", "null"], ["integer", "string"]),
    enum: fc.subarray(scalars, { minLength: 1, maxLength: 2 }),
    minimum: fc.constantFrom(1, 2),
    maximum: fc.constantFrom(0, 2),
    minLength: fc.constant(2),
    maxLength: fc.constant(1),
    nullable: fc.constant(true),
  };
  const someOf = (all) =>
    fc.subarray(Object.entries(all), { maxLength: 3 }).chain((some) => fc.record(Object.fromEntries(some)));
  const schemas = someOf({
    ...keywords,
    properties: fc.record({ b: someOf(keywords), c: someOf(keywords) }, { requiredKeys: [] }),
    required: fc.subarray(["b", "c"]),
    additionalProperties: fc.constant(false),
    items: someOf(keywords),
  });
  let found = 0;
  for (const [holder, ...oneOf] of fc.sample(fc.tuple(schemas, schemas, schemas), { seed: 1, numRuns: 600 })) {
    const tool = toolOf(object({ a: JSON.parse(JSON.stringify({ ...holder, oneOf })) }));
    const union = tool.schema.properties.get("a");
    for (const { schemaPath } of findingsOn(tool).filter(({ rule }) => rule === "impossible-branch")) {
      const branch = union.oneOf.find(({ at }) => at === schemaPath);
      const meeting = values.filter((value) => fits(union, value, false) && fits(branch, value, false));
      expect(meeting, JSON.stringify([holder, oneOf, schemaPath])).toEqual([]);
      found++;
    }
  }
  expect(found).toBeGreaterThan(100);
});
