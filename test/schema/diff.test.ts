import { expect, test } from "vitest";
import { diffTools } from "../../src/core/schema/diff.js";
import { object, toolOf } from "../support/tools.js";

const setOf = (schema) => ({ tools: [toolOf(object({ v: schema }))], closeObjects: true });
const upTo = (maximum) => ({ anyOf: [{ type: "integer", maximum }, { type: "string" }] });

test.each([
  ["maximum tightened", upTo(100), upTo(20)],
  ["maximum loosened", upTo(20), upTo(100)],
  ["enum loosened", { enum: ["a"] }, { enum: ["a", "b"] }],
  ["enum changed", { enum: ["asc"] }, { enum: ["ascending"] }],
  ["not changed", { type: "string", not: { enum: ["a", "b"] } }, { type: "string", not: { enum: ["a"] } }],
  ["not loosened", { type: "string", not: { enum: ["a"] } }, { type: "string" }],
])("%s", (expected, before, after) => {
  expect(diffTools(setOf(before), setOf(after)).map(({ keyword, effect }) => `${keyword} ${effect}`)).toEqual([
    expected,
  ]);
});
