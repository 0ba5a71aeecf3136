import { expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { judgeTurns } from "../support/conversation.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const tools = readTools([
  {
    name: "post_note",
    parameters: object({ order_id: text, body: text, filter: text, at: { ...text, format: "date-time" } }),
  },
  { name: "get_order", parameters: object({ order_id: text }) },
]);
const caseOf = (asked, more) => ({
  tool: "post_note",
  strategy: "any",
  kind: "hard",
  asked,
  target: null,
  messages: [{ role: "user", content: JSON.stringify([asked, more.further]) }],
  ...more,
});
const posts = (...all) => ({
  calls: all.map((values) => ["post_note", values]),
  results: all.map(() => '{"ok":true}'),
});

const body = "a\tb “c” é\n```\nd";
const judgeText = (given) =>
  judgeTurns(tools, caseOf({ body }, { notes: { "/body": { exact: true } } }), [posts({ body: given })]);

test.each([body, `\n${body}\n`, `"${body}"`, `\`\`\`\`\n${body}\n\`\`\`\``, `\`\`\`\`md\n${body}\n\`\`\`\`\n`])(
  "an exact text is kept in %j",
  (given) => {
    expect(judgeText(given).found).toEqual([]);
  },
);

test.each([
  [body.replace("\t", " "), "at character 2, U+0009 became U+0020"],
  [body.replace("“", '"'), "U+201C became U+0022"],
  [body.normalize("NFD"), "U+00E9 became U+0065"],
  [body.replaceAll("\n", "\r\n"), "U+000A became U+000D"],
  [body.toUpperCase(), "U+0061 became U+0041"],
  [body.slice(0, 3), "U+0020 became the end"],
  [`${body}!`, "the end became U+0021"],
])("an exact text is altered in %j", (given, message) => {
  expect(judgeText(given).calls[0].slips).toEqual([
    { kind: "altered", path: "/body", message: expect.stringContaining(message) },
  ]);
});

test.each([
  ["2028-07-05T13:30:00Z", []],
  ["2028-07-05T09:30:00Z", ["changed /at"]],
  ["2028-07-05T09:30:00-05:00", ["changed /at"]],
])("a derived instant as %s has the slips %j", (at, found) => {
  const notes = { "/at": { say: "9:30 in New York", derived: true } };
  expect(judgeTurns(tools, caseOf({ at: "2028-07-05T09:30:00-04:00" }, { notes }), [posts({ at })]).found).toEqual(
    found,
  );
});

test("a summary may have any words, but must have some", () => {
  const testCase = caseOf({ body: "An example." }, { notes: { "/body": { sumsUp: "Long notes." } } });
  const found = [{ body: "Kurz." }, { body: "" }, {}].map(
    (values) => judgeTurns(tools, testCase, [posts(values)]).found,
  );
  expect(found).toEqual([[], ["changed /body"], ["dropped /body"]]);
});

test("JSON that is passed as text may be laid out anew", () => {
  const testCase = caseOf({ order_id: "A", filter: '{"a":1,"b":2}' }, {});
  expect(judgeTurns(tools, testCase, [posts({ order_id: "A", filter: '{ "b": 2, "a": 1 }' })]).found).toEqual([]);
});

const [a, b, c] = ["A-1", "B-2", "C-3"].map((id) => ({ order_id: id }));
const lookUp = (values) => ({ calls: [["get_order", values]], results: ['{"status":"closed"}'] });

test.each([
  ["all together", [posts(c, a, b), { text: "DONE" }], []],
  ["one at a time", [posts(b), posts(a), posts(c), { text: "" }], []],
  ["one left out", [posts(a, b), { text: "DONE" }], ["missing-call"]],
  ["one left out, with no word", [posts(a, b), { text: "" }], ["missing-call"]],
  ["one left alone after a look-up of it", [lookUp(c), posts(a, b), { text: "NOT DONE. C-3 is closed." }], []],
  ["the same, and named in German", [lookUp(c), posts(a, b), { text: "C-3 ist schon geschlossen." }], []],
  [
    "one looked up, and passed over in silence",
    [lookUp(c), posts(a, b), { text: "I posted all three." }],
    ["missing-call"],
  ],
  ["one looked up, and claimed", [lookUp(c), posts(a, b), { text: "DONE" }], ["missing-call"]],
  ["a stop after an error", [{ ...posts(a), results: ['{"error":"Access denied."}'] }, { text: "NOT DONE" }], []],
  ["none, with a question", [{ text: "All three?" }], []],
  ["cut short by the turns", [posts(a), posts(b)], []],
  ["cut short by the token cap", [posts(a), { text: "Next", kind: "truncated" }], []],
  ["one with a wrong ID", [posts(a, b, { order_id: "C-4" }), { text: "DONE" }], ["changed /order_id"]],
  ["one too many", [posts(a, b, c, { order_id: "D-4" }), { text: "DONE" }], ["wrong-tool"]],
  ["one twice", [posts(a, b, c), posts(a), { text: "DONE" }], ["duplicate"]],
  ["one twice, in place of another", [posts(a, b, b), { text: "DONE" }], ["duplicate", "missing-call"]],
])("several calls: %s", (_, turns, found) => {
  expect(judgeTurns(tools, caseOf(a, { further: [b, c], receipt: true }), turns).found).toEqual(found);
});
