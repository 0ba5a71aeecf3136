import { expect, test } from "vitest";
import { readTools } from "../../src/core/schema/tools.js";
import { worldOf } from "../../src/core/world/describe.js";
import { project } from "../support/cli.js";
import { object } from "../support/tools.js";

const text = { type: "string" };
const says = (description) => ({ ...text, description });
const list = (items) => ({ type: "array", items });
const tool = (name, properties = {}, more = {}) => ({
  name,
  parameters: object(properties, { required: Object.keys(properties) }),
  ...more,
});
const giving = (name, key, row) => tool(name, {}, { outputSchema: object({ [key]: list(object(row)) }) });

/** What yields the first ID of the first tool. */
function sourcesOf(tools) {
  const { parameters } = worldOf(readTools(tools)).tool(tools[0].name).binding();
  return Object.values(parameters).find(({ ref }) => ref)?.from ?? [];
}

test.each([
  ["by name", [tool("refund_order", { order_id: text }), tool("list_orders"), tool("list_users")], ["list_orders"]],
  [
    "for the row that takes the place of another",
    [tool("move_booking", { new_slot_id: text }), tool("list_slots")],
    ["list_slots"],
  ],
  ["for a bare id", [tool("deleteUser", { id: text }), tool("userSearch", { q: text })], ["userSearch"]],
  [
    "for a number",
    [tool("merge", { pullNumber: { type: "integer" } }), tool("list_pull_requests")],
    ["list_pull_requests"],
  ],
  ["for a list of IDs", [tool("move", { target_folder_ids: list(text) }), tool("list_folders")], ["list_folders"]],
  ["for a person in a role", [tool("approve", { approver_id: text }), tool("list_users")], ["list_users"]],
  [
    "to the list that shares the tool's words",
    [tool("update_catalog_category", { category_id: text }), tool("list_categories"), tool("list_catalog_categories")],
    ["list_catalog_categories"],
  ],
  [
    "to the list of a parent's records",
    [tool("refund", { order_id: text }), tool("list_customer_orders", { customer_id: text })],
    ["list_customer_orders"],
  ],
  [
    "to one method of a tool",
    [
      tool("rerun", { run_id: says("The ID of the workflow run.") }),
      tool("actions_list", { method: { enum: ["list_workflow_runs"] } }),
    ],
    ["actions_list"],
  ],
  [
    "as the ID's description says",
    [tool("pay", { ref_id: says("From find_bill.") }), tool("find_bill")],
    ["find_bill"],
  ],
  [
    "as the look-up's description says",
    [tool("pay", { bill_id: text }), tool("get_overview", {}, { description: "Returns the bills with their ID." })],
    ["get_overview"],
  ],
  [
    "by the results' schema",
    [tool("pay", { bill_id: text }), giving("get_overview", "bills", { id: text })],
    ["get_overview"],
  ],
  [
    "for a name, where records have no ID",
    [tool("forget", { entityName: text }), giving("search_nodes", "entities", { name: text })],
    ["search_nodes"],
  ],
])("a link is found %s", (_, tools, producers) => {
  expect(sourcesOf(tools)).toEqual(producers);
});

test.each([
  ["a list of something about the record", [tool("close_issue", { issue_id: text }), tool("list_issue_types")]],
  ["a list of another sort of it", [tool("dismiss", { alert_id: text }), tool("list_billing_alerts")]],
  ["a look-up that needs the ID itself", [tool("pay", { order_id: text }), tool("list_orders", { order_id: text })]],
  ["a list of orders, for a standing order", [tool("cancel_standing_order", { order_id: text }), tool("list_orders")]],
  [
    "a look-up of given items",
    [tool("pay", { order_id: text }), tool("get_orders", { items: list(object({ name: text })) })],
  ],
  ["a tool that acts", [tool("pay", { order_id: text }), tool("create_orders")]],
  ["results that lack the ID", [tool("pay", { order_id: text }), giving("list_orders", "orders", { shop_id: text })]],
  [
    "a tool that the description warns of",
    [tool("pay", { ref_id: says("Not the one from find_bill.") }), tool("find_bill")],
  ],
  ["an ID that the caller chooses", [tool("create_order", { order_id: text }), tool("list_orders")]],
  ["a name beside an ID", [tool("greet", { userName: text }), giving("list_users", "users", { id: text, name: text })]],
])("there is no link to %s", (_, tools) => {
  expect(sourcesOf(tools)).toEqual([]);
});

const tools = [
  tool("pay", { order_id: text, codes: list(text), extra: object({}) }),
  tool("list_orders"),
  tool("list_vouchers"),
];
const linksShown = (links) => project({ "suite.json": { tools, links, generate: 1 } }).run("cases suite.json");

test("cases shows the links, and a suite adds and removes them", async () => {
  expect((await linksShown(undefined)).stderr).toContain("Link: pay /order_id comes from list_orders.");
  const { stderr } = await linksShown({ pay: { order_id: null, "/codes": "list_vouchers" } });
  expect(stderr.match(/^Link.*/gm)).toEqual(["Link: pay /codes/* comes from list_vouchers."]);
});

test.each([
  [{ pya: {} }, /no tool "pya".*pay/],
  [{ pay: { "/order": "list_orders" } }, /no parameter \/order\./],
  [{ pay: { "/order_id": "list_order" } }, /no tool "list_order".*list_orders/],
  [{ pay: { "/order_id": "pay" } }, /comes from a look-up, and pay acts/],
  [{ pay: { "/extra": "list_orders" } }, /is neither/],
])("the links %j are refused", async (links, message) => {
  expect(await linksShown(links)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
