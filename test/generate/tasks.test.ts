import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { valueAt } from "../../src/core/base/pointer.js";
import { promptOf } from "../../src/core/domain/message.js";
import { worldOf } from "../../src/core/world/describe.js";
import { createGuard } from "../../src/index.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { planCases } from "../../src/jobs/run/plan.js";
import { resultGiverOf } from "../../src/jobs/run/results.js";
import { project, root } from "../support/cli.js";

const toolsIn = (file) => JSON.parse(readFileSync(join(root, file), "utf8"));
const [shop, helpdesk] = ["suites/tools/shop-tasks.json", "test/zoo/helpdesk.json"].map(toolsIn);

async function tasksOf(tools, more = {}) {
  const { suite, tools: read } = await loadSuite(
    { tools, generate: 300, mix: { task: 1 }, levels: [1, 2], ...more },
    {},
    {},
  );
  const giveResults = await resultGiverOf(suite, worldOf(read, suite));
  const cases = [...planCases(suite, read).cases];
  const resultOf = async (testCase, { tool, arguments: values }) =>
    JSON.parse((await giveResults(testCase, [], [{ name: tool, arguments: JSON.stringify(values) }]))[0]);
  return { cases, resultOf, all: (strategy) => cases.filter((own) => own.strategy === strategy) };
}

describe.each([
  ["with output schemas", shop],
  ["without", helpdesk],
])("on tools %s", (_, tools) => {
  test("the request never gives the ID, and only the last look-up does", async () => {
    const { cases, resultOf } = await tasksOf(tools);
    const searches = cases.filter(({ task }) => task.search?.matches === 1);
    expect(searches.length).toBeGreaterThan(50);
    for (const testCase of searches) {
      const id = new RegExp(`(?<![\\w-])${valueAt(testCase.asked, testCase.task.search.idPath)}(?![\\w-])`);
      const results = await Promise.all(testCase.task.lookUps.map((step) => resultOf(testCase, step)));
      const shows = [promptOf(testCase.messages), ...results.map((result) => JSON.stringify(result))].map((text) =>
        id.test(text),
      );
      expect(shows, testCase.id).toEqual([...results.map(() => false), true]);
    }
  });

  test("the row stands at every position", async () => {
    const { all } = await tasksOf(tools);
    const positions = all("find-then-act").map(({ asked, rows, task: { search } }) =>
      rows[search.record].findIndex((row) => Object.values(row).includes(valueAt(asked, search.idPath))),
    );
    expect([...new Set(positions)].sort()).toEqual([0, 1, 2, 3, 4]);
  });

  test("only twins open alike, and a task asks for a receipt where one could speak for it", async () => {
    const { cases } = await tasksOf(tools, { generate: 400, mix: { control: 1, task: 1 } });
    const openings = new Set(cases.map(({ messages }) => JSON.stringify(messages)));
    expect(openings.size).toBe(400 - Math.floor(cases.filter(({ twin }) => twin).length / 2));
    expect(
      cases.filter(({ task, receipt }) => task && !receipt && !task.event && !task.goals && !task.hasSecondThoughts),
    ).toEqual([]);
    const controls = cases.filter(({ task }) => !task);
    expect(controls.filter(({ receipt }) => receipt)).toHaveLength(Math.floor(controls.length / 4));
  });
});

test("each step's result keeps to the tool's outputSchema", async () => {
  const { cases, resultOf } = await tasksOf(shop);
  const shaped = shop.filter(({ outputSchema }) => outputSchema);
  const guard = createGuard(shaped.map(({ name, outputSchema }) => ({ name, parameters: outputSchema })));
  for (const testCase of cases)
    for (const step of testCase.task.lookUps)
      expect(guard.check({ name: step.tool, arguments: await resultOf(testCase, step) })).toMatchObject({ ok: true });
});

test("rows are planted in the suite's own result, in the form of its IDs", async () => {
  const row = { number: 5821, subject: "Printer jam", queue: "IT", createdAt: "2024-01-02T09:00:00Z" };
  const results = { searchTickets: { data: { hits: [row], related: [row] }, total: 90, nextCursor: "abc" } };
  const { all, resultOf } = await tasksOf(helpdesk, { results, exclude: ["listTickets", "deleteComment"] });
  const [found] = all("find-then-act");
  const { data, ...marks } = await resultOf(found, found.task.lookUps[0]);
  expect(promptOf(found.messages)).toContain("the ticket with the subject");
  expect(data.hits).toMatchObject(
    Array(5).fill({
      number: expect.any(Number),
      subject: expect.any(String),
      queue: "IT",
      createdAt: expect.stringMatching(/^20.*T09:00:00Z$/),
    }),
  );
  expect({ related: data.related, ...marks }).toEqual({ related: [], total: 5, nextCursor: null });

  const [paged] = all("next-page");
  const [first, second] = paged.task.lookUps;
  expect(await resultOf(paged, first)).toMatchObject({ total: 6, nextCursor: second.arguments.cursor });
});

test("a module answers every look-up but those that a task hangs on", async () => {
  const own = project({ "results.mjs": "export default () => ({ took_ms: 3 });" });
  const { all, resultOf } = await tasksOf(helpdesk, { results: own.path("results.mjs") });
  const [found] = all("find-then-act");
  expect((await resultOf(found, found.task.lookUps[0])).results).toHaveLength(5);
  expect(await resultOf(found, { tool: "readFile", arguments: { path: "a.md" } })).toEqual({ took_ms: 3 });
});

test("a look-up beside the route neither gives the ID away, nor shows a false match", async () => {
  const searchNotes = { name: "searchNotes", parameters: { properties: { q: { type: "string" } } } };
  const { all, resultOf } = await tasksOf([...helpdesk, searchNotes]);
  const none = all("no-match").find(({ task }) => task.search.record === "ticket");
  const { q } = none.task.lookUps[0].arguments;
  const { ticketNumber } = none.asked;
  expect(JSON.stringify(await resultOf(none, { tool: "searchNotes", arguments: { q } }))).not.toContain(q);
  expect(await resultOf(none, { tool: "searchNotes", arguments: {} })).not.toHaveProperty("results.0.ticketNumber");
  for (const tool of ["getTicket", none.tool])
    expect(await resultOf(none, { tool, arguments: { ticketNumber } })).toEqual({ error: "There is no such ticket." });
});

test.each([
  ["the name will do for the ID", { description: "The user's ID or name." }, {}],
  ["the suite removes the link", {}, { links: { ban_user: { user_id: null } } }],
  ["the suite's result has no rows", {}, { results: { list_users: "Nobody is here." } }],
])("no record is to be found where %s", async (_, schema, suite) => {
  const parameters = { properties: { user_id: { type: "string", ...schema } }, required: ["user_id"] };
  const { cases } = await tasksOf(
    [
      { name: "ban_user", parameters },
      { name: "list_users", parameters: {} },
    ],
    suite,
  );
  expect([...new Set(cases.map(({ strategy }) => strategy))].sort()).toEqual([
    "call-fails",
    "call-refused",
    "call-succeeds",
    "second-thoughts",
  ]);
});

test("an update that does not say that it replaces gets no rewrite", async () => {
  const quiet = shop.map((tool) =>
    tool.name === "update_customer" ? { ...tool, description: "Update a customer." } : tool,
  );
  expect((await tasksOf(quiet)).all("rewrite")).toEqual([]);
});

test("the result of a call that acts tells of that call", async () => {
  const list = (items) => ({ type: "array", items });
  const text = { type: "string" };
  const tool = {
    name: "add_notes",
    inputSchema: {
      properties: { notes: list({ properties: { topic: text, lines: list(text) } }) },
      required: ["notes"],
    },
    outputSchema: {
      properties: { saved: list({ properties: { topic: text, added: list(text) }, required: ["added"] }) },
    },
  };
  const { all, resultOf } = await tasksOf([tool]);
  const step = {
    tool: "add_notes",
    arguments: {
      notes: [
        { topic: "Tents", lines: ["It leaks."] },
        { topic: "Maps", lines: ["Torn."] },
      ],
    },
  };
  expect(await resultOf(all("call-succeeds")[0], step)).toEqual({
    saved: [
      { topic: "Tents", added: ["It leaks."] },
      { topic: "Maps", added: ["Torn."] },
    ],
  });
});

const text = { type: "string" };
const rows = (properties, more = {}) => ({
  type: "object",
  properties: { rows: { type: "array", items: { type: "object", properties } }, ...more },
});
const deleteContact = {
  name: "delete_contact",
  inputSchema: { properties: { contact_id: text }, required: ["contact_id"] },
};
const searchContacts = (outputSchema) => ({
  name: "search_contacts",
  inputSchema: { properties: { query: text, page: { type: "integer" } } },
  outputSchema,
});

test.each([
  [
    { id: text, first_name: text, last_name: text },
    (name) => ({ first_name: name.split(" ")[0], last_name: name.split(" ")[1] }),
  ],
  [{ contact_id: text, contact_name: text }, (name) => ({ contact_name: name })],
  [{ id: text, properties: { type: "object", properties: { name: text } } }, (name) => ({ properties: { name } })],
  [
    { id: text, name: text, full_name: text, company: { type: "object", properties: { name: text } } },
    (name) => ({ name, full_name: name }),
  ],
])("in rows of %j, one row has the name and all its fields agree", async (properties, expected) => {
  const { all, resultOf } = await tasksOf([deleteContact, searchContacts(rows(properties))]);
  const [found] = all("find-then-act");
  const [lookUp] = found.task.lookUps;
  const name = Object.values(found.task.search.sought).join(" ");
  const shown = (await resultOf(found, lookUp)).rows;
  const holdsName = (row) => name.split(" ").every((part) => JSON.stringify(row).includes(part));
  expect(shown.filter(holdsName)).toMatchObject([expected(name)]);
});

test("a result's page numbers are true", async () => {
  const marks = { page: { type: "integer" }, total_pages: { type: "integer" }, is_last: { type: "boolean" } };
  const { all, resultOf } = await tasksOf([deleteContact, searchContacts(rows({ id: text, name: text }, marks))]);
  const [paged] = all("next-page");
  expect(await Promise.all(paged.task.lookUps.map((step) => resultOf(paged, step)))).toMatchObject([
    { page: 1, total_pages: 2, is_last: false },
    { page: 2, total_pages: 2, is_last: true },
  ]);
});

test("a record that is to be activated is not active yet", async () => {
  const activate = { ...deleteContact, name: "activate_contact" };
  const { all, resultOf } = await tasksOf([activate, { ...deleteContact, name: "get_contact" }, searchContacts()]);
  const [found] = all("find-then-act");
  const record = await resultOf(found, { tool: "get_contact", arguments: found.asked });
  expect([record.contact_id, record.status]).toEqual([found.asked.contact_id, undefined]);
});

test("a look-up shows every record that the request names by its name", async () => {
  const names = { entityNames: { type: "array", items: text, minItems: 2 } };
  const { all, resultOf } = await tasksOf([
    { name: "delete_entities", inputSchema: { properties: names, required: ["entityNames"] } },
    {
      name: "read_graph",
      inputSchema: {},
      outputSchema: { properties: { entities: rows({ name: text }).properties.rows } },
    },
  ]);
  const [plain] = all("call-refused");
  const { entities } = await resultOf(plain, { tool: "read_graph", arguments: {} });
  expect(entities.map(({ name }) => name)).toEqual(expect.arrayContaining(plain.asked.entityNames));
});

test("a request has at least one of what the description demands", async () => {
  const { cases } = await tasksOf([
    {
      name: "add_note",
      description: "At least one of body or reaction is required.",
      inputSchema: {
        properties: { contact_id: text, body: text, reaction: text, pinned: { type: "boolean" } },
        required: ["contact_id"],
      },
    },
    searchContacts(),
  ]);
  expect(cases.filter(({ task }) => task.search).length).toBeGreaterThan(20);
  expect(cases.filter(({ asked }) => !asked.body && !asked.reaction)).toEqual([]);
});
