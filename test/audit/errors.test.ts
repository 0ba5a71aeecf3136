import { expect, test } from "vitest";
import { statusOf } from "../../src/core/world/result-status.js";
import { chat } from "./formats.js";
import { ask, asLines, audit, auditOfFile, find, refund, rendered } from "./support.js";

const json = JSON.stringify;
const block = (text) => ({ type: "text", text });

test.each([
  [json(block("Error: no such folder")), "failed"],
  [json([block("Error: no such folder")]), "failed"],
  [json({ content: [block("No such folder.")], isError: true }), "failed"],
  [json({ jsonrpc: "2.0", id: 1, result: { content: [block(json({ error: "timed out" }))] } }), "retryable"],
  ["[TextContent(type='text', text='Error: no such folder', annotations=None)]", "failed"],
  ["meta=None content=[TextContent(type='text', text='No.', annotations=None)] isError=True", "failed"],
  [json({ content: [block("Made it.")], isError: false }), "succeeded"],
  [json(block("The log has one line. Error: disk full")), "succeeded"],
])("the result %s has %s", (result, status) => expect(statusOf(result)).toBe(status));

test("errors are grouped by tool and message, ranked, and say what the model did next", async () => {
  const short = (cents) => refund("A-1042", `Error: the amounts do not add up: paid ${cents}, due ${cents + 5}`, cents);
  const conversations = [
    [ask, find, short(10), short(20), refund("A-1042")],
    [ask, find, short(30), short(40)],
    [ask, ["find_order", { email: "Ana" }, json({ error: { message: "No customer Ana" }, request_id: "r-1" })]],
    [ask, ["find_order", { email: "Bob" }, json(block("Error: no"))], find],
    [ask, ["find_order", { email: "Eve" }, json({ error: { message: "No customer Eve" }, request_id: "r-2" })]],
  ];
  const result = await auditOfFile(asLines(conversations.map((steps, tag) => ({ messages: chat(steps, tag) }))));
  const sequels = (recovered, failedAgain, notRetried) => ({ recovered, failedAgain, notRetried });
  expect(result).toMatchObject({
    verdict: "pass",
    errors: [
      { message: "Error: the amounts do not add up: paid *, due *", count: 4, conversations: 2, ...sequels(2, 1, 1) },
      { tool: "find_order", message: "No customer *", count: 2, ...sequels(0, 0, 2) },
      { tool: "find_order", message: "Error: no", count: 1, ...sequels(1, 0, 0) },
    ],
  });
  for (const format of ["terminal", "markdown", "html"])
    expect(await rendered(result, format)).toMatch(/4 of 5 results[^]*recovered from 2 of 4/);
});

test("a status of HTTP keeps errors apart, and a traceback or a command is known by its cause", () => {
  const trace = (line) => `Traceback (most recent call last):\n  File "a.py", line ${line}\nKeyError: 'city'`;
  const results = ["Error: HTTP 404", "Error: HTTP 500", trace(3), trace(9), "Exit code: 1\nOutput:\nNo rule"];
  const { errors } = audit([{ messages: chat([ask, ...results.map((result, page) => ["get", { page }, result])]) }]);
  expect(errors.map(({ message }) => message)).toEqual([
    "KeyError: 'city'",
    "Error: HTTP 404",
    "Error: HTTP 500",
    "No rule",
  ]);
});

test("errors in JSON of any form, and those of Pydantic, are known by what they say", () => {
  const pretty = (errorMessage) => json({ success: false, errorMessage, trace_id: "abc" }, null, 2);
  const pydantic = (field, reason) =>
    `Error: 1 validation error for Order\n${field}\n  ${reason} [type=x, input_value=3]`;
  const results = [pretty("Card expired"), `Error: ${pretty("No seats")}`, pydantic("city", "Field required")];
  const { errors } = audit([{ messages: chat([ask, ...results.map((result, page) => ["get", { page }, result])]) }]);
  expect(errors.map(({ message }) => message)).toEqual([
    "Card expired",
    "Error: * validation error for Order: city: Field required",
    "Error: No seats",
  ]);
});

test("to go on to the next thing that was asked for is no recovery, and to mend a wrong ID is one", () => {
  const sequelOf = (asked) =>
    audit([{ messages: chat([asked, refund("A-1", "Error: locked"), refund("B-2")]) }]).errors;
  expect(sequelOf("Refund A-1 and B-2.")).toMatchObject([{ recovered: 0, notRetried: 1 }]);
  expect(sequelOf("Refund B-2.")).toMatchObject([{ recovered: 1 }]);
});
