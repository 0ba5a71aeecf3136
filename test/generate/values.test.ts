import { expect, test } from "vitest";
import { caseSourceOf } from "../../src/core/generate/case-source.js";
import { generateCases } from "../../src/core/generate/generate.js";
import { readTools } from "../../src/core/schema/tools.js";
import { textsOfLength } from "../../src/core/world/stock/texts.js";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const said = (description, more = {}) => ({ ...text, description, ...more });
const toolOf = (name, properties, required = Object.keys(properties)) => ({
  name,
  parameters: object(properties, { required }),
});

/** What 30 plain controls ask of the first of these tools. */
function controlsOf(...tools) {
  const source = caseSourceOf(readTools(tools), { closeObjects: true });
  const probes = source.probes.filter(({ tool, strategy }) => tool === tools[0].name && strategy === "control");
  const cases = [...generateCases({ ...source, probes }, { count: 30, seed: 1, wordings: wordingsWith() })];
  expect(cases.length).toBeGreaterThan(10);
  return cases.map(({ asked }) => asked);
}

test.each([
  ["first_name", text, /^[A-Z][a-z']+/],
  ["phone_number", text, /^\+1 \d{3} 555 01\d\d$/],
  ["street", text, /^\d+ \S+ \S+/],
  ["email", text, /@example\.(com|org|net)$/],
  ["base", said("The branch to merge into, such as refs/pull/{pr_number}/head."), /^[\w./-]+$/],
  ["task_id", said("8-digit ID of the task"), /^\d{8}$/],
  ["advisory", said("Format: GHSA-xxxx-xxxx."), /^GHSA-\w{4}-\w{4}$/],
  ["filter", said("The filter, as a JSON string."), /^\{"status"/],
  ["resolution_code", text, /^[A-Z][a-z]+$/],
  ["district", said('A district, such as "Soho". It cannot be vague, such as "other".'), /^Soho$/],
  ["stop", said('A landmark. For example, ["Big Ben", "Tower Bridge"].'), /^(Big Ben|Tower Bridge)$/],
  ["path", said("A file or folder, e.g. `/repo/main.py` or `/repo`."), /\.py$/],
  ["bin_number", { type: "integer", description: "The number of bins." }, /^\d\d?$/],
  ["paid_on", { ...text, format: "date" }, /^2024-/],
])("a %s is one that a person could give", (name, schema, form) => {
  for (const asked of controlsOf(toolOf("save_thing", { [name]: schema }))) expect(`${asked[name]}`).toMatch(form);
});

test.each([
  ["move_file", { source: text, destination: text }, ({ source, destination }) => source !== destination],
  [
    "edit_file",
    { old_string: text, new_string: text },
    (asked) => asked.old_string !== asked.new_string && asked.old_string.slice(0, 1) !== "",
  ],
  [
    "get_stats",
    { league: said("e.g. NFL, NHL, NBA"), team: said("e.g. Cincinnati Bengals") },
    ({ league }) => league === "NFL",
  ],
  [
    "draw_chart",
    {
      categories: { type: "array", items: text },
      series: {
        type: "array",
        items: object({ data: { type: "array", items: { type: "number" } } }, { required: ["data"] }),
      },
    },
    ({ categories, series }) => series.every(({ data }) => data.length === categories.length),
  ],
  ["merge", { base: text, head: text }, ({ base, head }) => base !== head],
  [
    "read_lines",
    { start_line: { type: "integer" }, end_line: { type: "integer" } },
    (asked) => asked.start_line < asked.end_line,
  ],
  [
    "set_range",
    { min_count: { type: "integer" }, max_count: { type: "integer" } },
    (asked) => asked.min_count < asked.max_count,
  ],
  [
    "book_room",
    { starts_at: said("", { format: "date-time" }), ends_at: said("", { format: "date-time" }) },
    (asked) => asked.starts_at < asked.ends_at,
  ],
  [
    "get_weather",
    { city: text, country: text },
    ({ city, country }) => (city === "Toronto") === (country === "Canada"),
  ],
  [
    "add_user",
    { first_name: text, last_name: text, email: text },
    (asked) => asked.email.startsWith(asked.first_name.slice(0, 2).toLowerCase()),
  ],
  ["put_file", { repo: text, path: text }, ({ path }) => !path.startsWith("/")],
])("the values for %s agree with each other", (name, properties, agree) => {
  expect(controlsOf(toolOf(name, properties)).filter((asked) => !agree(asked))).toEqual([]);
});

test("a method comes with the fields that it needs, and without those of another", () => {
  const properties = {
    method: { enum: ["start", "cancel", "list"] },
    branch: said("Required for 'start' method."),
    run_id: said("Required for all methods except 'start' and 'list'."),
  };
  const shapes = controlsOf(toolOf("runs", properties, ["method"])).map(
    (asked) => `${asked.method}: ${Object.keys(asked)}`,
  );
  expect(new Set(shapes)).toEqual(new Set(["start: method,branch", "cancel: method,run_id", "list: method"]));
});

test("an update changes something, and no control asks for a cursor or for what nothing explains", () => {
  const properties = { ticket_id: text, title: text, status: text, cursor: text, flavour: text };
  const controls = controlsOf(toolOf("update_ticket", properties, ["ticket_id"]));
  expect(controls.filter((asked) => Object.keys(asked).length < 2)).toEqual([]);
  expect(new Set(controls.flatMap(Object.keys))).toEqual(new Set(["ticket_id", "title", "status"]));
});

test("an ID has the form that another tool shows for it", () => {
  const other = toolOf("get_page", { page_id: { ...text, format: "uuid" } });
  for (const asked of controlsOf(toolOf("delete_page", { page_id: text }), other))
    expect(asked.page_id).toHaveLength(36);
});

test("running words of any length end on a whole word", () => {
  for (let length = 1; length < 300; length++) {
    const words = textsOfLength(length)[1];
    expect([words.length, /(^| )(A|OK|Yes|Done|[Tt]hanks|Approved|you)\.?$/.test(words)]).toEqual([length, true]);
  }
});

test("a method gets only the parameters that its line in the tool's description has", () => {
  const properties = {
    item_type: { enum: ["issue", "pull"] },
    method: { enum: ["submit", "resolve"] },
    body: text,
    title: said("Only for the 'issue' type."),
    thread_id: said("Required for 'resolve'."),
  };
  const description = '- submit: Sends the "body".\n- resolve: Requires only "thread_id".';
  const all = controlsOf({ ...toolOf("write_review", properties, ["method"]), description });
  const resolving = all.filter(({ method }) => method === "resolve");
  expect(new Set(resolving.map((asked) => Object.keys(asked).join()))).toEqual(new Set(["method,thread_id"]));
  expect(all.some(({ body }) => body)).toBe(true);
});
