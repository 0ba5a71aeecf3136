import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rungOf } from "../../src/core/lint/ladder.js";
import { lint } from "../../src/core/lint/lint.js";
import { rules } from "../../src/core/lint/rules/index.js";
import { readTools } from "../../src/core/schema/tools.js";
import { project, root, writtenSuite } from "../support/cli.js";
import { calls, serve } from "../support/server.js";
import { object, toolOf } from "../support/tools.js";

const text = { type: "string" };
const count = { type: "integer" };
const tool = (properties, more = {}, outer = {}) => ({
  name: "make_thing",
  description: "Make a thing.",
  parameters: object(properties, more),
  ...outer,
});
const nested = (depth) => (depth ? object({ a: nested(depth - 1) }) : text);
const many = (length) =>
  tool(Object.fromEntries([..."abcdefg"].map((key) => [key, text])), { required: [..."abcdefg"].slice(0, length) });
const says = (description, schema = text) => ({ ...schema, description });

/** For each rule, tools that it finds fault with, and the same tools mended. */
const table = {
  "tool-name": [tool({}, {}, { name: "weather" }), tool({}, {}, { name: "getWeather" })],
  "vague-parameter": [tool({ data: text }), tool({ data: says("The photo, in base64.") })],
  "mixed-casing": [tool({ a_b: text, c_d: text, eF: text }), tool({ a_b: text, c_d: text, e: text })],
  "confusable-tools": [
    [tool({}, {}, { name: "get_user" }), { name: "fetch_user", parameters: {} }],
    [tool({}, {}, { name: "get_user" }), { name: "delete_user", parameters: {} }],
  ],
  "mode-switch": [
    tool({ action: { enum: ["create", "delete"] }, id: text }),
    tool({ mode: { enum: ["fast", "slow"] }, id: text }),
  ],
  "no-idempotency-key": [
    tool({ amount_cents: count }, {}, { name: "refund_order" }),
    tool({ amount_cents: count, idempotency_key: text }, {}, { name: "refund_order" }),
  ],
  "no-append": [
    tool({ notes: says("Replaces the existing notes.") }, {}, { name: "update_order" }),
    [
      tool({ notes: says("Replaces the existing notes.") }, {}, { name: "update_order" }),
      { name: "add_note", parameters: {} },
    ],
  ],
  "list-without-filter": [
    tool({ cursor: text }, {}, { name: "list_orders", description: "Lists orders." }),
    tool({ cursor: text, status: text }, {}, { name: "list_orders", description: "Lists orders." }),
  ],
  "open-object": [tool({ a: text }), tool({ a: text }, { additionalProperties: false })],
  "enum-in-prose": [
    tool({ a: says("One of 'low', 'high'.") }),
    tool({ a: says("The owner (username or organization)"), b: says("A colour, e.g. red, green or blue.") }),
  ],
  "limit-in-prose": [
    tool({ a: says("From 1 to 100.", count) }),
    tool({ a: says("At most 100.", { ...count, maximum: 100 }) }),
  ],
  "unbounded-number": [tool({ limit: count }), tool({ limit: { ...count, minimum: 1 }, offset_x: text })],
  "missing-format": [tool({ start_date: text }), tool({ start_date: { ...text, format: "date" } })],
  "all-strings": [tool({ name: text, count: text }), tool({ name: text, city: text })],
  "missing-description": [tool({ a: text }), tool({ a: says("What it is.") })],
  "format-without-example": [
    tool({ a: { ...text, pattern: "^a" } }),
    tool({ a: says("E.g. abc.", { ...text, pattern: "^a" }) }),
  ],
  "missing-unit": [tool({ timeout: count }), tool({ timeout_ms: count })],
  "id-without-source": [
    [tool({ user_id: text }, { required: ["user_id"] }), { name: "list_users", parameters: {} }],
    [tool({ user_id: says("From list_users.") }, { required: ["user_id"] }), { name: "list_users", parameters: {} }],
  ],
  "id-without-producer": [
    [tool({ user_id: text }, { required: ["user_id"] }), { name: "list_groups", parameters: {} }],
    [tool({ user_id: text }, { required: ["user_id"] }), { name: "list_users", parameters: {} }],
  ],
  "unstated-default": [
    tool({ limit: count }),
    tool({ limit: says("Defaults to 3.", count), page: count, issue_number: count }),
  ],
  "required-with-default": [tool({ a: { default: 1 } }, { required: ["a"] }), tool({ a: { default: 1 } })],
  "many-required": [many(7), many(6)],
  "deep-nesting": [tool({ a: nested(3) }), tool({ a: nested(2) })],
  "free-form-program": [tool({ sql: text }), tool({ sql: { enum: ["SELECT 1"] } })],
  "undeclared-required": [tool({ a: text }, { required: ["b"] }), tool({ a: text }, { required: ["a"] })],
  "invalid-example": [tool({ a: { ...count, default: "3" } }), tool({ a: { ...count, default: null, examples: [3] } })],
  "impossible-bounds": [
    tool({ a: { ...count, exclusiveMinimum: 1, exclusiveMaximum: 2 } }),
    tool({ a: { ...count, minimum: 1, maximum: 1 } }),
  ],
  "impossible-branch": [tool({ a: { oneOf: [count, { type: "number" }] } }), tool({ a: { oneOf: [count, text] } })],
  "provider-refuses": [tool({ a: { type: "array" } }), tool({ a: { type: "array", items: text } })],
  "strict-refuses": [tool({ a: { type: "object" } }), tool({ a: nested(1) })],
  "provider-ignores": [tool({ a: { ...text, maxLength: 3 } }), tool({ a: { enum: ["x"] } })],
};

test.each(Object.entries(table))("%s", (id, [faulty, mended]) => {
  const found = (tools) =>
    lint(readTools([tools].flat()), { settings: { [id]: "warning" } }).filter(({ rule }) => rule === id);
  expect(found(faulty)).toHaveLength(1);
  expect(found(mended)).toEqual([]);
});

test("each rule has its file, its test and its row in the docs", () => {
  const ids = rules.map(({ id }) => id).sort();
  const documented = [
    ...readFileSync(join(root, "docs/lint.md"), "utf8")
      .split("## Providers")[0]
      .matchAll(/^\| `([a-z-]+)` /gm),
  ].map((match) => match[1]);
  const files = readdirSync(join(root, "src/core/lint/rules"))
    .map((name) => name.replace(".ts", ""))
    .filter((name) => name !== "index");
  for (const names of [Object.keys(table), documented, files]) expect(names.sort()).toEqual(ids);
});

test("each tool stands on a rung", () => {
  const rungs = [{ command: text }, { filter: { type: "object" } }, { city: text }, {}].map((properties) =>
    rungOf(toolOf(object(properties))),
  );
  expect(rungs).toEqual(["free-form program", "structured request", "parameterized task", "fixed action"]);
});

test("a program in a tool that writes is an error, with its line in SARIF, unless the suite says otherwise", async () => {
  const { run, json } = project({
    "tools.json": [tool({ sql: text })],
    "quiet.yaml": "tools: tools.json\nlint: { free-form-program: off }",
  });
  const { code, stdout } = await run("lint tools.json --format sarif");
  const location = { artifactLocation: { uri: "tools.json" }, region: { startLine: 8 } };
  expect([code, JSON.parse(stdout).runs[0].results[0]]).toMatchObject([
    1,
    { ruleId: "free-form-program", level: "error", locations: [{ physicalLocation: location }] },
  ]);
  expect((await json("lint quiet.yaml")).code).toBe(0);
});

test("findings where models failed come first, and stand beside the failure in the report", async () => {
  const server = await serve(() => calls("make_thing", { code: "x" }));
  const tools = [tool({ sql: text, code: says("A code.", { ...text, pattern: "^A" }) })];
  const { run, json } = project({ "tools.json": tools, "suite.json": writtenSuite(server.url, 3) });
  expect((await run("run suite.json")).stdout).toMatch(/next +Models copy an example.*\(format-without-example\)/);
  const { findings } = await json("lint suite.json --run latest --provider openai");
  expect(findings[0]).toMatchObject({ rule: "format-without-example", path: "/code", failures: 3 });
});

test.each([
  ["timeout", "In seconds, at most 300 seconds.", '"maximum": 300'],
  ["retention_days", "Up to 90 days.", '"maximum": 90'],
  ["limit", "Between 1 and 100. Use -1 for all.", 'Add "maximum": 100.'],
  ["timeout", "In seconds, at most 5 minutes.", undefined],
  ["size", "In bytes, up to 10 MB.", undefined],
])("the limit of %s: %s", (name, description, change) => {
  const findings = lint(readTools([tool({ [name]: { ...count, description } })]), { settings: {} });
  expect(findings.find(({ rule }) => rule === "limit-in-prose")?.message).toEqual(
    change && expect.stringContaining(change),
  );
});

test("a date in a layout of its own is given a pattern, since a format would refuse it", () => {
  const findings = lint(readTools([tool({ date: says("As MM/DD/YYYY.") })]), { settings: {} });
  expect(findings.find(({ rule }) => rule === "missing-format").message).toContain('"pattern"');
});

test.each([
  ["total", says("The price to charge.", count), "missing-unit"],
  ["keep", says("How long to keep it.", count), "missing-unit"],
  ["due", says("The date it is due."), "missing-format"],
  ["contact", says("Optional. The e-mail address of the buyer."), "missing-format"],
  ["n", says("The number of rows to return.", count), "unbounded-number"],
  ["total_usd", says("The price to charge.", { ...count, minimum: 0 }), undefined],
  ["issue", says("The number of the issue.", count), undefined],
  ["body", says("The email to send."), undefined],
  ["key", says("Sort by date, or by name."), undefined],
])("%s, described as %j, draws %s", (name, schema, rule) => {
  const found = lint(readTools([tool({ [name]: schema }, { required: [name] })]), { settings: {} }).map(
    (finding) => finding.rule,
  );
  expect(found.find((id) => /^(missing-(unit|format)|unbounded)/.test(id) && (id === rule || !rule))).toBe(rule);
});

const pathsFound = (rule, definition) =>
  lint(readTools([definition]), { settings: {} }).flatMap((finding) => (finding.rule === rule ? [finding.path] : []));

test.each([
  ["reschedule_appointment escalate_ticket waiveFee clinic_admit_patient flag-comment", []],
  ["unarchive_project reindex_documents rebook_flight anonymise_record appointment_reschedule", []],
  ["customer_details invoice_status final_result reschedule weather", [""]],
])("the verbs of %s", (names, paths) => {
  for (const name of names.split(" ")) expect(pathsFound("tool-name", tool({}, {}, { name })), name).toEqual(paths);
});

const flag = { type: "boolean" };
test.each([
  ["book_room", { notify: says("Send a confirmation.", flag) }, ["/notify"]],
  ["book_room", { notify: { anyOf: [flag, { type: "null" }], default: null } }, ["/notify"]],
  ["book_room", { options: object({ notify: flag }) }, ["/options/notify"]],
  ["book_room", { a: { ...flag, default: false }, b: says("Off by default.", flag), c: { const: true } }, []],
  ["list_rooms", { free: says("Filter by whether it is free.", flag) }, []],
  ["update_room", { free: flag, notify: flag }, ["/notify"]],
])("the switches of %s with no stated default, in %j", (name, properties, paths) => {
  expect(pathsFound("unstated-default", tool(properties, {}, { name }))).toEqual(paths);
});
