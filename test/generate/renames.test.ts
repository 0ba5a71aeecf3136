import { expect, test } from "vitest";
import { carried } from "../../src/core/generate/carry.js";
import { findRenames } from "../../src/core/generate/find-renames.js";
import { diffTools } from "../../src/core/schema/diff.js";
import { readTools } from "../../src/core/schema/tools.js";

const object = (properties) => ({ type: "object", properties });
const tool = (properties, name = "t", description = "Does it.") => ({
  name,
  description,
  parameters: object(properties),
});
const setOf = (tools) => ({ tools: readTools([tools].flat()), closeObjects: true });
const text = (description?) => ({ type: "string", description });
const number = (description?, more = {}) => ({ type: "integer", description, ...more });
const list = (properties) => ({ type: "array", description: "Lines.", items: object(properties) });

test.each([
  ["another spelling", tool({ order_id: text("A.") }), tool({ orderId: text("B.") }), ["t/order_id orderId"]],
  ["two at once", tool({ a: text("A."), b: text("B.") }), tool({ d: text("B."), c: text("A.") }), ["t/a c", "t/b d"]],
  [
    "a tool, its list and a member of that",
    tool({ lines: list({ qty: number("How many.") }) }),
    tool({ items: list({ count: number("How many.") }) }, "u"),
    ["t u", "t/lines items", "t/lines/*/qty count"],
  ],
  ["a description that follows the name", tool({}, "a_b", "Use a_b."), tool({}, "c_d", "Use c_d."), ["a_b c_d"]],
  [
    "a longer name with no description",
    tool({ region: text() }),
    tool({ aws_region: text() }),
    ["t/region aws_region"],
  ],
  [
    "a unit that was stated",
    tool({ sum: number("In cents.") }),
    tool({ sum_cents: number("In cents.") }),
    ["t/sum sum_cents"],
  ],
  ["a unit that is new", tool({ sum: number("The sum.") }), tool({ sum_cents: number("The sum.") }), []],
  ["another unit", tool({ wait_seconds: number("Wait.") }), tool({ wait_ms: number("Wait.") }), []],
  ["another currency", tool({ sum_usd: number("The sum.") }), tool({ sum_eur: number("The sum.") }), []],
  ["another name with no description", tool({ cc: text() }), tool({ bcc: text() }), []],
  ["a flag with one more word", tool({ cache: { type: "boolean" } }), tool({ no_cache: { type: "boolean" } }), []],
  ["two that are described alike", tool({ a: text("A."), b: text("A.") }), tool({ c: text("A."), d: text("A.") }), []],
  [
    "another tool with the same parameters",
    tool({ a: text() }, "delete"),
    tool({ a: text() }, "archive", "Keeps it."),
    [],
  ],
])("only a sure rename is found: %s", (_, before, after, expected) => {
  const found = findRenames(setOf(before), setOf(after));
  expect(found.map(({ tool: name, path, to }) => `${name}${path} ${to}`)).toEqual(expected);
});

test("a constraint that changes along with a name is reported at the new name", () => {
  const [before, after] = [tool({ a: number("A.", { maximum: 5 }) }), tool({ b: number("A.", { maximum: 9 }) })].map(
    setOf,
  );
  expect(diffTools(before, after, findRenames(before, after))).toEqual([
    { tool: "t", path: "/b", keyword: "name", before: "a", after: "b", effect: "renamed" },
    { tool: "t", path: "/b", keyword: "maximum", before: 5, after: 9, effect: "loosened" },
  ]);
});

const renames = [
  { tool: "search", path: "", to: "find_orders" },
  { tool: "search", path: "/lines", to: "items" },
  { tool: "search", path: "/lines/*/unit_count", to: "count" },
];
const caseOf = (content, more) => ({
  id: "1",
  tool: "search",
  wording: "w",
  messages: [{ role: "user", content }],
  ...more,
});

test("a request keeps the user's words, and only a name that is spelt out follows the schema", () => {
  const asked = { query: "search", lines: [{ unit_count: 2 }] };
  const before = caseOf('Call search now. I search for "search", with lines of unit_count 2.', {
    asked,
    target: { path: "/lines/0/unit_count", keyword: "maximum" },
    notes: { "/lines/0/unit_count": { open: true } },
  });
  expect(carried(before, renames, [{ name: "w", text: "Call {tool} now. {details}" }])).toEqual(
    caseOf('Call find_orders now. I search for "search", with lines of count 2.', {
      tool: "find_orders",
      asked: { query: "search", items: [{ count: 2 }] },
      target: { path: "/items/0/count", keyword: "maximum" },
      notes: { "/items/0/count": { open: true } },
    }),
  );
});

test("a surplus field with the new name does not overwrite the renamed one", () => {
  const asked = { lines: [], items: "surplus" };
  expect(carried(caseOf("Go.", { asked }), renames, []).asked).toEqual(asked);
});
