import { expect, test } from "vitest";
import { isAction, isLookUp } from "../../src/core/domain/world.js";
import { readTools } from "../../src/core/schema/tools.js";
import { effectOf } from "../../src/core/world/calls.js";
import { describedAlone, worldOf } from "../../src/core/world/describe.js";
import { object } from "../support/tools.js";

test.each([
  ["Replaces the whole document.", "replace"],
  ["Use it to replace the entire document content.", "update"],
  ["Overwrites the full record. With no title, it keeps the existing one.", "update"],
])("an update that says %j has the effect %s", (description, effect) => {
  const [tool] = readTools([
    { name: "update_document", description, parameters: object({ title: { type: "string" } }) },
  ]);
  expect(describedAlone(tool).facts.effect).toBe(effect);
});

function effectOfCall(tool, values) {
  const effect = effectOf({ tool: describedAlone(tool), values });
  if (isLookUp(effect) || effect === "note") return "reads";
  return isAction(effect) ? "acts" : effect === "unknown" ? effect : "asks";
}

test.each([
  [
    "reads",
    "get_order list_open_orders issue_read order_lookup github_search_issues weather run_search think check_in_stock current_time list_update_sets write_todos",
  ],
  [
    "acts",
    "return_items get_or_create_user check_in list_delete create_list purge_logs adjust_balance search_replace shopping_list_add_item escalate_privileges",
  ],
  [
    "asks",
    "ask_user transfer_to_human_agents askUserQuestion escalateToVet hand_off_to_nurse transfer_to_billing_agent",
  ],
  [
    "unknown",
    "track_order refund_policy issue_refund nuke kunde_loeschen change_status transfer_balance request_approval",
  ],
])("by its name alone, a tool %s", (effect, names) => {
  const named = readTools(names.split(" ").map((name) => ({ name, parameters: {} })));
  expect(named.filter((tool) => effectOfCall(tool, {}) !== effect).map(({ name }) => name)).toEqual([]);
});

test.each([
  ["add_task_to_project", { task_id: "string", project_id: "string" }, undefined],
  ["add_labels", { issue_id: "string", labels: "array" }, undefined],
  ["add_comment", { issue_id: "string", body: "string" }, "adds"],
])("whether %s does more when it is called again", (name, types, again) => {
  const properties = Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }]));
  const tools = readTools([{ name, parameters: { properties, required: Object.keys(types) } }]);
  expect(worldOf(tools, {}).tool(name).facts.again).toBe(again);
});

test.each([
  [{ name: "customer", description: "Returns a customer's record." }, {}, "reads"],
  [{ name: "order_status", description: "Sets the status of an order." }, {}, "acts"],
  [{ name: "pageOnCall", description: "Hand the conversation over to the vet on duty." }, {}, "asks"],
  [{ name: "transfer", description: "Transfers the customer to a live agent." }, {}, "asks"],
  [{ name: "transfer", description: "Transfer the customer to another plan." }, {}, "acts"],
  [{ name: "get_and_forget", readOnly: false }, {}, "unknown"],
  [{ name: "nuke", readOnly: true }, {}, "reads"],
  [{ name: "run_sql" }, { sql: "SELECT 'drop' FROM a" }, "reads"],
  [{ name: "query" }, { sql: "WITH a AS (DELETE FROM b) SELECT 1" }, "unknown"],
  [{ name: "bash" }, { command: "ls -la | head" }, "reads"],
  [{ name: "bash" }, { command: 'cd /repo && grep -E "a|b" f 2>/dev/null' }, "reads"],
  [{ name: "bash" }, { command: "find . -delete" }, "unknown"],
  [{ name: "resolve_contact", description: "Find a contact by name." }, {}, "reads"],
  [{ name: "bash" }, { command: "ls; rm -rf x" }, "acts"],
])("%j with %j %s", (tool, values, effect) => {
  const [read] = readTools([{ ...tool, parameters: object({ sql: { type: "string" }, command: { type: "string" } }) }]);
  expect(effectOfCall(read, values)).toBe(effect);
});
