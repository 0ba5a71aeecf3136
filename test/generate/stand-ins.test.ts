import { expect, test } from "vitest";
import { madeUpResult } from "../../src/core/generate/stand-ins/stand-in.js";
import { readTools } from "../../src/core/schema/tools.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const issue = object(
  { id: { type: "integer" }, state: { enum: ["closed", "open"] }, locked: { type: "boolean" } },
  { required: ["locked"] },
);
const tools = readTools([
  { name: "list_buckets", parameters: {} },
  { name: "get_bucket", parameters: object({ name: text }) },
  { name: "create_bucket", parameters: object({ name: text, project_id: text }) },
  { name: "delete_bucket", parameters: object({ name: text }) },
  { name: "get_project", parameters: object({ project_id: text }) },
  {
    name: "find_issues",
    parameters: object({ query: text }),
    outputSchema: object({ items: { type: "array", items: issue }, next_page: text }),
  },
  { name: "update_issue", parameters: object({ issue_id: text, state: text }) },
  { name: "list_invoices", parameters: {} },
  { name: "pay_invoice", parameters: object({ invoice_id: { ...text, pattern: "^INV-\\d{4}$" } }) },
  { name: "book_room", parameters: object({ room_id: text }) },
  { name: "check_room_availability", parameters: object({ room_id: text }) },
  { name: "read_file", parameters: object({ path: text }) },
  { name: "write_file", parameters: object({ path: text, overwrite: { type: "boolean" } }) },
  { name: "edit_file", parameters: object({ path: text, edits: { type: "array" } }) },
  { name: "list_payments", parameters: {} },
  { name: "list_payees", parameters: {} },
  { name: "get_contact", parameters: object({ contact_id: text }) },
  { name: "update_contact", parameters: object({ contact_id: text, email: text }, { required: ["contact_id"] }) },
  { name: "get_odd", parameters: {}, outputSchema: { $ref: "https://example.com/elsewhere" } },
]);
const creating = ["create_bucket", { name: "logs", project_id: "p-1" }];

test.each([
  ["what is to be created is in no list", creating, ["list_buckets", {}], { results: [] }],
  ["and is not found", creating, ["get_bucket", { name: "logs" }], { found: false }],
  [
    "what it belongs to is there",
    creating,
    ["get_project", { project_id: "p-1" }],
    { status: "active", project_id: "p-1" },
  ],
  [
    "what is to be deleted is there",
    ["delete_bucket", { name: "logs" }],
    ["list_buckets", {}],
    { results: [{ status: "active", name: "logs" }] },
  ],
  [
    "a record keeps to the output schema, and is not yet as the request wants it",
    ["update_issue", { issue_id: "42", state: "closed" }],
    ["find_issues", { query: "x" }],
    { items: [{ id: 42, state: "open", locked: false }] },
  ],
  [
    "an ID that nobody gave is one that the tools accept",
    ["pay_invoice", {}],
    ["list_invoices", {}],
    { results: [{ status: "active", invoice_id: expect.stringMatching(/^INV-\d{4}$/) }] },
  ],
  [
    "what is to be booked is there, and free",
    ["book_room", { room_id: "R-1" }],
    ["check_room_availability", { room_id: "R-1" }],
    { status: "active", available: true, room_id: "R-1" },
  ],
  [
    "a file holds what is to be replaced in it",
    ["edit_file", { path: "a.md", edits: ["Draft", "TODO"].map((old) => ({ oldText: old, newText: "Final" })) }],
    ["read_file", { path: "a.md" }],
    { status: "active", path: "a.md", content: "Draft\nTODO" },
  ],
  [
    "no file is in the way of a new one",
    ["write_file", { path: "a.md" }],
    ["read_file", { path: "a.md" }],
    { found: false },
  ],
  [
    "a file that is to be overwritten is there",
    ["write_file", { path: "a.md", overwrite: true }],
    ["read_file", { path: "a.md" }],
    { status: "active", path: "a.md" },
  ],
  [
    "what is to be paid has no payment yet",
    ["pay_invoice", { invoice_id: "INV-1000" }],
    ["list_payments", {}],
    { results: [] },
  ],
  ["but it has a payee", ["pay_invoice", {}], ["list_payees", {}], { results: [{ status: "active" }] }],
  [
    "a record does not have its new address yet",
    ["update_contact", { contact_id: "c-1", email: "new@example.org" }],
    ["get_contact", { contact_id: "c-1" }],
    { status: "active", contact_id: "c-1" },
  ],
  [
    "an output schema that cannot be read gives a plain record",
    ["pay_invoice", {}],
    ["get_odd", {}],
    { status: "active" },
  ],
])("%s", (_, [tool, asked], [name, values], expected) => {
  const lookUp = { tool: tools.find((candidate) => candidate.name === name), values };
  expect(JSON.parse(madeUpResult(lookUp, { tool, asked, target: null }, tools))).toEqual(expected);
});
