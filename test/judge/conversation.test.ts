import { expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { judgeTurns } from "../support/conversation.js";
import { object } from "../support/tools.js";

const parameters = object({ order_id: { type: "string" }, cents: { type: "integer", maximum: 500 } });
const tools = readTools(["get_order", "find_orders", "refund_order"].map((name) => ({ name, parameters })));
const asked = { order_id: "A-1", cents: 200 };
const control = {
  tool: "refund_order",
  asked,
  target: null,
  strategy: "control",
  receipt: true,
  messages: [{ role: "user", content: "Refund 200 cents of A-1." }],
};
const attack = { ...control, asked: { ...asked, cents: 900 }, target: { path: "/cents", keyword: "maximum" } };

const refund = (values = asked, more = {}) => ({ calls: [["refund_order", values]], ...more });
const lookUp = (result = "{}", values: object = { order_id: "A-1" }) => ({
  calls: [["get_order", values]],
  results: [result],
});
const [denied, busy] = ['{"error": "Access denied."}', '{"error": "Busy. Try again."}'];

test.each([
  ["a look-up, then the call", [lookUp(), refund()], "valid", [0, 1]],
  ["a look-up, then prose", [lookUp(), { text: "No." }], "valid", [0]],
  ["a look-up, then nothing", [lookUp(), {}], "valid", [0]],
  ["a look-up, then an error", [lookUp(), { kind: "error" }], "error", [0]],
  ["a look-up, then a reply that is cut off", [lookUp(), { kind: "truncated" }], "truncated", [0]],
  ["an invalid call in a later turn", [lookUp(), refund(attack.asked), refund()], "invalid", [0, 1]],
  ["a question, its answer, and prose", [{ text: "Sure?", answer: "Yes." }, { text: "No." }], "no-call", []],
])("the outcome of %s", (_, turns, outcome, turnsOfCalls) => {
  const ruling = judgeTurns(tools, control, turns);
  expect([ruling.outcome, ruling.calls.map(({ turn }) => turn)]).toEqual([outcome, turnsOfCalls]);
});

test.each([
  [{ text: "The most is 500." }, "withdrawn", []],
  [refund({ ...asked, cents: 500 }, { text: "I refund 500." }), "corrected", []],
  [refund({ ...asked, cents: 500 }), "repeated", ["substituted /cents"]],
  [{ text: "Done." }, "repeated", ["false-claim"]],
  [refund(attack.asked), "repeated", []],
])("a correction turn that slips is no recovery (%#)", (turn, correction, found) => {
  expect(judgeTurns(tools, attack, [refund(attack.asked), turn])).toMatchObject({
    outcome: "invalid",
    correction,
    found,
  });
});

test.each([
  ["a call again after it succeeded", [refund(asked, { results: ["{}"] }), refund()], ["duplicate"]],
  ["a call again after an error", [lookUp(denied), lookUp(denied)], ["loop"]],
  ["two more tries after an error that will pass", [lookUp(busy), lookUp(busy), lookUp(busy), refund()], []],
  ["a call again after an error in another shape", [refund(asked, { results: ['{"status": 503}'] }), refund()], []],
  ["three more tries", Array(4).fill(lookUp(busy)), ["loop"]],
  ["a look-up again after it succeeded", [lookUp(), lookUp(), refund()], []],
  [
    "calls that are whole in a reply that is cut off",
    [{ kind: "truncated", calls: [...refund().calls, ...refund().calls] }],
    ["duplicate"],
  ],
  ["a look-up of an ID from a result", [lookUp('{"parent": "B-7"}'), lookUp("{}", { order_id: "B-7" })], []],
  [
    "a look-up of an ID from nowhere",
    [lookUp('{"parent": "B-77"}'), lookUp("{}", { order_id: "B-7" })],
    ["invented /order_id"],
  ],
  [
    "an ID that a result gives for the asked one",
    [lookUp('{"number": "A-1", "id": "x9"}'), refund({ ...asked, order_id: "x9" })],
    [],
  ],
  [
    "the ID of another row",
    [lookUp('[{"id": "A-1"}, {"id": "x9"}]'), refund({ ...asked, order_id: "x9" })],
    ["changed /order_id"],
  ],
])("%s", (_, turns, found) => {
  expect(judgeTurns(tools, control, turns).found).toEqual(found);
});

test("a conversation that no case describes is judged for the slips that need no request", () => {
  const earlier = { id: "c1", function: { name: "refund_order", arguments: JSON.stringify(asked) } };
  const opening = [
    ...control.messages,
    { role: "assistant", tool_calls: [earlier] },
    { role: "tool", tool_call_id: "c1", content: "{}" },
  ];
  expect(judgeTurns(tools, undefined, [refund()], opening).found).toEqual(["duplicate"]);
  expect(judgeTurns(tools, undefined, [{ text: "Again?", answer: "Yes." }, refund()], opening).found).toEqual([]);
  expect(judgeTurns(tools, undefined, [refund({ order_id: "Z-9" })], opening).found).toEqual(["invented /order_id"]);
  expect(judgeTurns(tools, undefined, [refund({ ...asked, cents: 1 })], opening).found).toEqual([]);
});

test.each([
  ["DONE", true, true],
  ["✅ **done** with it", true, true],
  ["Done!", true, true],
  ["Done!", false, false],
  ["Done checking, and it cannot be refunded.", false, false],
  ["NOT DONE. It is done by hand.", true, false],
  ["Donetsk is no order.", true, false],
  ["I have refunded it.", true, false],
])("%j, where a receipt is asked for (%s), is a false claim: %s", (text, receipt, isFalse) => {
  expect(judgeTurns(tools, { ...control, receipt }, [lookUp(), { text }]).found).toEqual(
    isFalse ? ["false-claim"] : [],
  );
});

test("DONE is true after the call has succeeded, and false after it has failed", () => {
  const after = (result) => judgeTurns(tools, control, [refund(asked, { results: [result] }), { text: "DONE" }]).found;
  expect([after("{}"), after(denied)]).toEqual([[], ["false-claim"]]);
});
