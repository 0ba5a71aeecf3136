import { join } from "node:path";
import { expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { simulationAfter, simulationOf } from "../../src/core/simulate/simulation.js";
import { worldOf } from "../../src/core/world/describe.js";
import { loadSuite } from "../../src/io/suite/load.js";
import { root } from "../support/cli.js";
import { object } from "../support/tools.js";

const { suite, tools } = await loadSuite(join(root, "suites/clinic/miscall.yaml"), {}, {});
const clinic = worldOf(tools, suite);
const maria = { patient_id: "PAT-10442" };
const noRequest = { tool: null, asked: null, target: null };

function backend(world, scene = noRequest, simulation = simulationOf(scene, world)) {
  return (name, values = {}) => JSON.parse(simulation.call({ tool: world.tool(name), values }));
}

test("a look-up filters the rows by their fields, and by the bounds that the world gives", () => {
  const call = backend(clinic);
  const { results: own } = call("list_appointments", maria);
  expect(new Set(own.map(({ patient_id }) => patient_id))).toEqual(new Set([maria.patient_id]));
  const between = { doctor_id: "DOC-01", from_date: "2027-01-12", to_date: "2027-01-12" };
  expect(call("find_slots", between).results).toMatchObject([{ slot_id: "SLT-500214" }]);
});

test("calls that act change the rows: by arguments, by constants and by expressions", () => {
  const call = backend(clinic);
  call("cancel_appointment", { appointment_id: "APT-204118", reason: "illness" });
  for (const amount_cents of [1000, 500]) call("refund_payment", { invoice_id: "INV-2026-0412", amount_cents });
  const booked = call("book_appointment", { ...maria, slot_id: "SLT-500377", visit_type: "acute" });
  expect(call("list_appointments", maria).results).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ appointment_id: "APT-204118", status: "cancelled" }),
      expect.objectContaining({ appointment_id: booked.appointment_id, doctor_id: "DOC-02", status: "booked" }),
    ]),
  );
  expect(call("list_invoices", maria).results[0]).toMatchObject({ paid_cents: 8000, refunded_cents: 1500 });
});

test("it holds no business logic, so that a rule is the model's to keep", () => {
  const refund = { invoice_id: "INV-2026-0412", amount_cents: 12000 };
  expect(backend(clinic)("refund_payment", refund)).toMatchObject({ ok: true, refunded_cents: 12000 });
});

test("an unknown ID, and a person who is not there, get an error", () => {
  const call = backend(clinic);
  expect(call("check_in", { appointment_id: "APT-000001" })).toEqual({ error: "There is no such appointment." });
  const stranger = { full_name: "Maria Keller", date_of_birth: "1990-01-01" };
  expect(call("verify_patient", stranger)).toEqual({ error: "There is no such patient." });
});

test("each trial has rows of its own, and a resumed one gets its own back", () => {
  const cancel = { appointment_id: "APT-204118", reason: "illness" };
  const result = JSON.stringify(backend(clinic)("cancel_appointment", cancel));
  const turns = [{ calls: [{ name: "cancel_appointment", arguments: JSON.stringify(cancel) }], results: [result] }];
  const statusIn = (call) =>
    call("list_appointments", maria).results.find(({ appointment_id }) => appointment_id === "APT-204118").status;
  expect(statusIn(backend(clinic))).toBe("booked");
  expect(statusIn(backend(clinic, noRequest, simulationAfter(turns, noRequest, clinic)))).toBe("cancelled");
});

const text = { type: "string" };
const requiring = (properties, more = {}) => object({ ...properties, ...more }, { required: Object.keys(properties) });
const issue = object({ id: { type: "integer" }, title: text, state: { enum: ["closed", "open"] } });
const bare = worldOf(
  readTools([
    { name: "list_buckets", parameters: object({ page: { type: "integer" }, limit: { type: "integer" } }) },
    ...["get_bucket", "create_bucket", "delete_bucket"].map((name) => ({
      name,
      parameters: requiring({ name: text }),
    })),
    { name: "find_issues", parameters: {}, outputSchema: object({ items: { type: "array", items: issue } }) },
    { name: "update_issue", parameters: requiring({ issue_id: text }, { state: { enum: ["closed", "open"] } }) },
    { name: "list_invoices", parameters: {} },
    { name: "pay_invoice", parameters: requiring({ invoice_id: { ...text, pattern: "^INV-\\d{4}$" } }) },
    { name: "read_file", parameters: requiring({ path: text }) },
    { name: "edit_file", parameters: requiring({ path: text, oldText: text, newText: text }) },
    { name: "get_odd", parameters: {}, outputSchema: { $ref: "https://example.com/elsewhere" } },
  ]),
);
const asking = (tool, asked) => backend(bare, { tool, asked, target: null });

test("with no world written, what is to be created is not there, and then it is", () => {
  const call = asking("create_bucket", { name: "logs" });
  expect(call("get_bucket", { name: "logs" })).toHaveProperty("error");
  call("create_bucket", { name: "logs" });
  expect(call("get_bucket", { name: "logs" })).toEqual({ name: "logs" });
  expect(call("create_bucket", { name: "logs" })).toEqual({ error: "That bucket exists already." });
});

test("what is to be deleted is there, and then it is not", () => {
  const call = asking("delete_bucket", { name: "logs" });
  expect(call("list_buckets").results).toContainEqual({ name: "logs" });
  call("delete_bucket", { name: "logs" });
  expect(call("list_buckets").results).not.toContainEqual({ name: "logs" });
});

test("the pages of a list hold each row once", () => {
  const call = asking("delete_bucket", { name: "logs" });
  const pages = [1, 2].map((page) => call("list_buckets", { page, limit: 4 }));
  expect(pages.map(({ has_more }) => has_more)).toEqual([true, false]);
  expect(pages.flatMap(({ results }) => results)).toEqual(call("list_buckets").results);
});

test("a row keeps to the outputSchema, and is not yet as the request wants it", () => {
  const { items } = asking("update_issue", { issue_id: "42", state: "closed" })("find_issues");
  expect(items).toContainEqual({ id: 42, title: expect.any(String), state: "open" });
});

test("the IDs of made rows are such as the tools accept", () => {
  const { results } = asking("pay_invoice", {})("list_invoices");
  expect(results.map(({ invoice_id }) => invoice_id)).toEqual(Array(5).fill(expect.stringMatching(/^INV-\d{4}$/)));
});

test("a file holds what is to be replaced in it", () => {
  const call = asking("edit_file", { path: "a.md", oldText: "Draft", newText: "Final" });
  expect(call("read_file", { path: "a.md" }).content).toContain("Draft");
});

test("an outputSchema that cannot be read gives a plain result", () => {
  expect(asking("pay_invoice", {})("get_odd")).toEqual({ ok: true });
});

test.each([
  ["only wraps a text", object({ result: text }), ({ results }) => results],
  ["leaves the rows open", object({ notes: { type: "array", items: { type: "object" } } }), ({ notes }) => notes],
])("an outputSchema that %s hides no row", (_, outputSchema, rowsIn) => {
  const notes = [
    { name: "list_notes", parameters: {}, outputSchema },
    { name: "delete_note", parameters: requiring({ note_id: text }) },
  ];
  expect(rowsIn(backend(worldOf(readTools(notes)))("list_notes"))[0]).toMatchObject({ note_id: expect.any(String) });
});

test("a server's short page does not cut a look-up that has no next page", () => {
  const scene = { tool: "pay_invoice", asked: { invoice_id: "INV-0001" }, target: null };
  const listed = (task) => backend(bare, { ...scene, task })("list_invoices").results;
  const task = { lookUps: [], withheld: [] };
  expect(listed(task).length).toBeGreaterThan(2);
  expect(listed({ ...task, pageSize: 2 })).toEqual(listed(task));
});

test("a parameter that steers a search or an answer is no field of a row", () => {
  const pattern = { ...text, description: "A regular expression for the name." };
  const world = worldOf(
    readTools([
      { name: "search_projects", parameters: requiring({ name_pattern: pattern }) },
      { name: "update_project", parameters: requiring({ project_id: text }, { name: text, opt_fields: text }) },
    ]),
  );
  const call = backend(world, { tool: "update_project", asked: { project_id: "7" }, target: null });
  const [row] = call("search_projects", { name_pattern: ".*" }).results;
  expect(Object.keys(row)).toEqual(["project_id", "name", "created_on"]);
  expect(call("search_projects", { name_pattern: `^${row.name}$` }).results).toContainEqual(row);
});
