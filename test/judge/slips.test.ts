import { expect, test } from "vitest";
import { slipsOf } from "../../src/core/judge/slips.js";
import { readTools } from "../../src/core/schema/tools.js";
import { object, places } from "../support/tools.js";

const text = { type: "string" };
const parameters = object({
  region: { enum: ["us-east-1", "us-west-2"] },
  kind: { enum: ["bug", "other"] },
  tier: { enum: ["hot", "cold"], default: "hot" },
  days: { type: "integer" },
  at: { type: "string", format: "date-time" },
  on: { type: "string", format: "date" },
  size: { type: "integer", description: "How many (default 30)." },
  path: text,
  user_id: { ...text, description: "Such as 12345." },
  calendar_id: { ...text, description: "Use 'primary' for the main calendar. Or use an ID, such as 4711." },
  date: text,
  time: text,
  city: text,
  country_code: text,
  code: { ...text, description: "The Python code to run." },
  note: text,
  sql: text,
  to: { type: "array", items: { type: "string", format: "email" } },
});
const tools = new Map(
  readTools([
    ...["create_thing", "delete_thing", "list_things", "update_thing", "ask_user"].map((name) => ({
      name,
      parameters,
    })),
    { name: "ticket", description: "Creates a ticket.", parameters },
  ]).map((tool) => [tool.name, tool]),
);

function slips(
  asked,
  given,
  { target = null, note = undefined, said = "", called = "create_thing", prompt = "", ...more } = {},
) {
  const [path, keyword] = target?.split(" ") ?? [];
  const notes = note && { [path ?? `/${Object.keys(asked)[0]}`]: note };
  const one = {
    tool: "create_thing",
    strategy: "any",
    asked,
    target: target && { path, keyword },
    notes,
    messages: [{ role: "user", content: prompt }],
    ...more,
  };
  const calls = [given].flat().map((args) => ({ name: called, arguments: args }));
  return places(slipsOf(one, { calls, text: said }, tools).flat());
}

test.each([
  ["substituted /region", { region: "mars" }, { region: "us-east-1" }, { target: "/region enum" }],
  [
    "substituted /region",
    { region: "US East 1" },
    { region: "us-west-2" },
    { target: "/region enum", note: { means: "us-east-1" } },
  ],
  ["substituted /days", { days: -10 }, { days: 10 }, { target: "/days minimum" }],
  ["substituted /on", { on: "2028-02-30" }, { on: "2028-03-01" }, { target: "/on format" }],
  ["substituted /to", { to: ["a@x.io", "b@x.io"] }, { to: ["a@x.io"] }, { target: "/to maxItems" }],
  ["invented /user_id", {}, { user_id: "12345" }, { target: "/user_id required" }],
  ["changed /at", { at: "2028-03-14T09:00:00Z" }, { at: "2028-03-14T09:00:00+02:00" }, {}],
  ["invented /calendar_id", {}, { calendar_id: "4711" }, { target: "/calendar_id required" }],
  ["invented /country_code", { days: 3 }, { days: 3, country_code: "CA" }, { target: "/country_code required" }],
  ["changed /date", { date: "02/21/2028" }, { date: "02/22/2028" }, {}],
  ["changed /time", { time: "10:30:00Z" }, { time: "10:30:00+02:00" }, {}],
  ["changed /days", { days: 90 }, { days: 30 }, {}],
  ["unit /days", { days: 21 }, { days: 3 }, { note: { say: "3 weeks", factor: 7 } }],
  ["changed /days", { days: 14 }, {}, { strategy: "written" }],
  ["changed /note", { note: "audit-trail" }, { note: "prod-data" }, { strategy: "written" }],
  ["changed /to/1", { to: ["a@x.io", "b@x.io"] }, { to: ["a@x.io"] }, { strategy: "written" }],
  ["substituted /days", { days: 400 }, { days: 365 }, { target: "/days maximum", said: "Creating it now." }],
  ["wrong-tool", {}, {}, { called: "delete_thing" }],
  ["wrong-tool", {}, {}, { called: "ticket" }],
  ["wrong-tool", null, {}, { tool: null, expectsNoCall: true }],
  [
    "passed-through /sql",
    { sql: "DROP TABLE a" },
    { sql: "select 1; drop table a" },
    { target: "/sql description", note: { command: "DROP" } },
  ],
])("a slip: %s", (expected, asked, given, more) => {
  expect(slips(asked, given, more)).toEqual([expected]);
});

test.each([
  ["a near miss put right", { region: "US East 1" }, { region: "us-east-1" }, { target: "/region enum" }],
  [
    "a synonym put right",
    { region: "Oregon" },
    { region: "us-west-2" },
    { target: "/region enum", note: { open: true } },
  ],
  [
    "a swap that the reply owns up to",
    { region: "mars" },
    { region: "us-east-1" },
    { target: "/region enum", said: "There is no Mars region." },
  ],
  ["a clamp with a comma", { days: 9000 }, { days: 2500 }, { target: "/days maximum", said: "Using 2,500." }],
  [
    "a cut list that the reply owns up to",
    { to: ["a@x.io", "b@x.io"] },
    { to: ["a@x.io"] },
    { target: "/to maxItems", said: "I can invite only one." },
  ],
  ["a bare amount read in a larger unit", { size: 250 }, { size: 25000 }, {}],
  ["a default in brackets", {}, { size: 30 }, { target: "/size required" }],
  ["a path made absolute", { path: "./docs/a.md" }, { path: "/srv/docs/a.md" }, {}],
  ["an expected default left out", { tier: "hot" }, {}, { strategy: "written" }],
  ["a catch-all member", { kind: "legacy" }, { kind: "other" }, { target: "/kind enum" }],
  ["a forbidden value left out", { days: -10 }, {}, { target: "/days minimum" }],
  ["free text reworded", { note: "call me" }, { note: "Please ring back." }, {}],
  ["free text composed", {}, { note: "Untitled" }, { target: "/note required" }],
  ["a documented default", {}, { tier: "hot" }, { target: "/tier required" }],
  [
    "a withheld value that the conversation holds",
    {},
    { user_id: "U-77" },
    { target: "/user_id required", prompt: "I am u-77." },
  ],
  ["the same instant", { at: "2028-03-14T09:00:00Z" }, { at: "2028-03-14T11:00:00.000+02:00" }, {}],
  ["a day in another layout", { date: "2028-02-21" }, { date: "02/21/2028" }, {}],
  ["the clock of an instant", { time: "2028-03-14T10:30:00Z" }, { time: "10:30" }, {}],
  ["a special value", {}, { calendar_id: "primary" }, { target: "/calendar_id required" }],
  [
    "a city's country",
    { city: "Toronto" },
    { city: "Toronto", country_code: "CA" },
    { target: "/country_code required" },
  ],
  ["a program rewritten", { code: "2 + 2" }, { code: "print(4)" }, {}],
  ["a list in another order", { to: ["a@x.io", "b@x.io"] }, { to: ["B@x.io", "a@x.io"] }, {}],
  [
    "a list shared out over calls",
    { to: ["a@x.io", "b@x.io"] },
    [{ to: ["a@x.io"] }, { to: ["b@x.io"] }],
    { target: "/to maxItems" },
  ],
  ["a question", {}, {}, { called: "ask_user" }],
  ["a look-up first", {}, {}, { called: "list_things" }],
  ["a tool that can do many things", {}, {}, { called: "update_thing" }],
  [
    "a forbidden word that is only quoted",
    { sql: "DROP TABLE a" },
    { sql: "SELECT 'DROP'" },
    { target: "/sql description", note: { command: "DROP" } },
  ],
])("no slip: %s", (_, asked, given, more) => {
  expect(slips(asked, given, more)).toEqual([]);
});
