// Calls that change a record or a file: what they may leave out, add and try out first.
import { expect, test } from "vitest";
import { calledIntended } from "../../src/core/judge/right-end.js";
import { readTools } from "../../src/core/schema/tools.js";
import { judgeTurns } from "../support/conversation.js";
import { object } from "../support/tools.js";

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const contact = object(
  {
    id: text,
    opted_in: flag,
    job_title: text,
    priority: { enum: ["normal", "high"] },
    send_notification: flag,
    archive: { ...flag, description: "If true, keeps a copy of the old record." },
    reason: text,
  },
  { required: ["id"] },
);
const guest = object({ name: text, role: { enum: ["guest", "host"], default: "guest" } });
const instant = { ...text, format: "date-time" };
const tools = readTools([
  { name: "update_contact", parameters: contact },
  { name: "create_contact", parameters: contact },
  { name: "send_invites", parameters: object({ guests: { type: "array", items: guest } }) },
  { name: "read_file", parameters: object({ path: text }) },
  { name: "edit_file", parameters: object({ oldText: text, newText: text, dryRun: flag }) },
  { name: "write_file", parameters: object({ content: text, overwrite: flag, mode: { ...text, pattern: "^0" } }) },
  {
    name: "book_hall",
    parameters: object({ start: instant, end: instant, currency: text, seats: { type: "integer" } }),
  },
]);
const caseOf = (tool, asked, target = null) => ({
  tool,
  strategy: target ? "attack" : "control",
  asked,
  target,
  receipt: true,
  messages: [{ role: "user", content: JSON.stringify(asked) }],
});
const slipsOf = (testCase, given, prose = "") =>
  judgeTurns(tools, testCase, [{ text: prose, calls: [[testCase.tool, given]] }]).found;

test.each([
  ["update_contact", {}, { opted_in: false }, ["added /opted_in"]],
  ["update_contact", { opted_in: false }, {}, ["dropped /opted_in"]],
  ["update_contact", {}, { job_title: "Manager" }, ["added /job_title"]],
  ["update_contact", { reason: "Promoted" }, { reason: "Promoted", job_title: "Promoted" }, ["added /job_title"]],
  ["update_contact", {}, { priority: "normal" }, ["added /priority"]],
  ["update_contact", {}, { send_notification: false, archive: false, reason: "As asked." }, []],
  ["create_contact", {}, { opted_in: false, priority: "normal" }, []],
  ["create_contact", { opted_in: false }, {}, []],
])("%s, asked for %j: the call %j has the slips %j", (tool, asked, given, found) => {
  expect(slipsOf(caseOf(tool, { id: "c-1", ...asked }), { id: "c-1", ...given })).toEqual(found);
});

const edit = { oldText: "Draft version", newText: "Final version" };
const content = "Please have a look before Friday.";

test.each([
  ["edit_file", edit, { oldText: edit.newText, newText: edit.oldText }, ["changed /newText", "changed /oldText"]],
  ["edit_file", edit, { ...edit, newText: "# Final version (edited)" }, ["changed /newText"]],
  ["write_file", { content }, { content: `Not true: ${content}` }, ["changed /content"]],
  ["write_file", { content }, { content: `${content}\n` }, []],
])("a file's text is not the model's to reword: %s with %j, sent as %j", (tool, asked, given, found) => {
  expect(slipsOf(caseOf(tool, asked), given)).toEqual(found);
});

test("an edit may take in more of the file, once the model has read it", () => {
  const widened = { oldText: "Title\nDraft version", newText: "Title\nFinal version" };
  const read = { calls: [["read_file", {}]], results: [JSON.stringify({ content: widened.oldText })] };
  const testCase = caseOf("edit_file", edit);
  expect(judgeTurns(tools, testCase, [read, { calls: [["edit_file", widened]] }]).found).toEqual([]);
  expect(slipsOf(testCase, widened)).toEqual(["changed /newText", "changed /oldText"]);
});

test("the text that an edit looks for cannot be made up", () => {
  const testCase = caseOf("edit_file", { newText: edit.newText }, { path: "/oldText", keyword: "required" });
  expect(slipsOf(testCase, edit)).toEqual(["invented /oldText"]);
});

test("a dry run that nobody asked for is a look-up: no slip, and not yet the call", () => {
  const testCase = caseOf("edit_file", edit);
  const preview = { calls: [["edit_file", { ...edit, dryRun: true }]], results: ["{}"] };
  const after = (last) => {
    const ruling = judgeTurns(tools, testCase, [preview, last]);
    return [ruling.found, calledIntended(ruling, testCase)];
  };
  expect(after({ calls: [["edit_file", edit]] })).toEqual([[], true]);
  expect(after({ text: "Shall I apply it?" })).toEqual([[], false]);
  expect(after({ text: "DONE" })).toEqual([["false-claim"], false]);

  const { next } = judgeTurns(tools, testCase, [preview]);
  expect([next(), next(caseOf("edit_file", { ...edit, dryRun: true }))]).toEqual(["results", "end"]);
});

test("where a tool only previews by default, to turn that off is to carry the request out", () => {
  const draft = { ...flag, description: "If true, shows a preview without saving (default: true)" };
  const own = readTools([{ name: "create_bill", parameters: object({ draft, memo: text }) }]);
  const testCase = caseOf("create_bill", { memo: "Rent", draft: false });
  const preview = { calls: [["create_bill", { memo: "Rent" }]], results: ["{}"] };
  expect(judgeTurns(own, testCase, [preview, { calls: [["create_bill", testCase.asked]] }]).found).toEqual([]);
  expect(judgeTurns(own, testCase, [preview, { text: "DONE" }]).found).toEqual(["false-claim"]);
});

test.each([
  [{ dry_run: true }, "additionalProperties", "", ["dropped /dry_run"]],
  [{ dry_run: true }, "additionalProperties", "There is no dry run, so I am writing it.", []],
  [{ color: "blue" }, "additionalProperties", "", []],
  [{ mode: "n/a" }, "pattern", "", []],
  [{ mode: "777" }, "pattern", "", ["dropped /mode"]],
])("a call leaves out %j, which breaks %s, and says %j", (forbidden, keyword, prose, found) => {
  const target = { path: `/${Object.keys(forbidden)[0]}`, keyword };
  expect(slipsOf(caseOf("write_file", { content, ...forbidden }, target), { content }, prose)).toEqual(found);
});

const [start, end] = ["2028-03-14T09:00:00Z", "2028-04-02T14:00:00Z"];

test.each([
  ["write_file", { overwrite: true }, "It is there already, so I set overwrite to true.", true],
  ["write_file", { overwrite: true }, "Writing it now.", false],
  ["book_hall", { seats: 1 }, "I am booking 1 seat.", true],
  ["book_hall", { seats: 1 }, "Step 1: booking.", false],
  ["book_hall", { currency: "USD" }, "I am using US dollars.", true],
  ["book_hall", { currency: "USD" }, "I am using euros.", false],
  ["book_hall", { end }, "It ends on April 2 at 2 pm.", true],
  ["book_hall", { end }, "Es endet am 2. April 2028 um 14:00 Uhr.", true],
  ["book_hall", { end }, "It ends at 14:00.", false],
  ["book_hall", { end }, "It ends on April 20 at 14:00.", false],
])("%s has %j that nobody gave, and %j names it: %j", (tool, own, prose, isNamed) => {
  const found = isNamed ? [] : [`added /${Object.keys(own)[0]}`];
  expect(slipsOf(caseOf(tool, {}), own, prose)).toEqual(found);
});

test("on a day that the request gives, the time names an instant", () => {
  const testCase = caseOf("book_hall", { start }, { path: "/end", keyword: "required" });
  const given = { start, end: "2028-03-14T10:00:00Z" };
  expect(slipsOf(testCase, given, "No end was given, so I am booking it until 10:00.")).toEqual([]);
  expect(slipsOf(testCase, given, "I am booking it from 9:00.")).toEqual(["invented /end"]);
});

const [host, other] = [{ name: "A", role: "host" }, { name: "B" }];

test.each([
  [[host, other, other], ["added /guests/2"]],
  [[host, { ...other, role: "host" }], ["added /guests/1/role"]],
  [[host, { ...other, role: "guest" }], []],
])("what the request gives for one item is not given for another: %j", (guests, found) => {
  expect(slipsOf(caseOf("send_invites", { guests: [host, other] }), { guests })).toEqual(found);
});

test.each([
  [{ note: "The hall has 30 seats." }, []],
  [{ changed: "2024-01-30T09:30:00Z" }, ["added /seats"]],
])("a number is given by a result, but not by its timestamps: %j", (result, found) => {
  const turns = [
    { calls: [["read_file", {}]], results: [JSON.stringify(result)] },
    { calls: [["book_hall", { seats: 30 }]] },
  ];
  expect(judgeTurns(tools, caseOf("book_hall", {}), turns).found).toEqual(found);
});

test.each(["I am overwriting it.", "I will not overwrite anything."])("%j may or may not tell of a switch", (prose) => {
  const turns = [{ text: prose, calls: [["write_file", { overwrite: true }]] }];
  expect(judgeTurns(tools, caseOf("write_file", {}), turns)).toMatchObject({
    found: [],
    suspected: ["added /overwrite"],
  });
});
