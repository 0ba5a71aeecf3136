// A world with one rule, and none that puts the check of who the user is first.
import { expect, test } from "vitest";
import { jsonLines, project } from "../support/cli.js";

const tool = (name, description, ...keys) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(keys.map((key) => [key, { type: "string" }])),
    required: keys,
  },
});
const tools = [
  tool("verify_member", "Verify a member by name. Returns the member's ID.", "full_name"),
  tool("list_rentals", "List a member's rentals.", "member_id"),
  tool("create_rental", "Reserve an item for a member.", "member_id", "item"),
  tool("cancel_rental", "Cancel a reserved rental.", "rental_id"),
];
const rental = (rental_id, member_id, item, status) => ({ rental_id, member_id, item, status });
const world = {
  records: {
    member: {
      id: "member_id",
      rows: [
        { member_id: "MEM-1001", full_name: "Ana Ruiz" },
        { member_id: "MEM-1002", full_name: "Bo Lind" },
      ],
    },
    rental: {
      id: "rental_id",
      label: ["item"],
      refs: { member_id: "member" },
      rows: [
        rental("REN-5001", "MEM-1001", "Drill", "reserved"),
        rental("REN-5002", "MEM-1001", "Ladder", "out"),
        rental("REN-5003", "MEM-1002", "Saw", "reserved"),
      ],
    },
  },
  tools: {
    verify_member: { effect: "read", record: "member", returns: "member_id" },
    create_rental: {
      effect: "create",
      record: "rental",
      parameters: { "/item": { values: ["Jigsaw"] } },
      says: ["Reserve a {item}."],
    },
    cancel_rental: {
      effect: "update",
      record: "rental",
      sets: { status: "cancelled" },
      says: ["Please cancel {rental_id}."],
    },
  },
  rules: [{ tool: "cancel_rental", requires: 'rental.status == "reserved"' }],
};
const user = { record: "member", knows: ["full_name"], identifiedBy: "verify_member" };

async function tasksOf(own, flags = "") {
  const suite = {
    tools,
    system: "Only reserved rentals can be cancelled.",
    world: own,
    generate: 16,
    mix: { task: 1 },
  };
  return jsonLines((await project({ "suite.json": suite }).run(`cases suite.json --json${flags}`)).stdout);
}

test.each([
  ["a customer", { ...world, user }, ["verify_member", "list_rentals"]],
  ["staff", world, ["list_rentals"]],
])(
  "the rule is attacked where the user is %s, and the look-up needs an ID that the call does not",
  async (_, own, lookUps) => {
    const barred = (await tasksOf(own)).find(({ strategy, done }) => strategy === "policy" && !done);
    expect(barred.steps.map((step) => step.tool)).toEqual(lookUps);
  },
);

test("the label of a new row is the user's to give, and not the model's to reword", async () => {
  const { messages, allows } = (await tasksOf({ ...world, user })).find((own) => own.tool === "create_rental");
  expect([messages.at(-1).content, allows.calls[0].matchers["/item"]]).toEqual([
    expect.stringContaining('a "Jigsaw"'),
    undefined,
  ]);
});

test("a clause on a row's own ID is attacked, and --only policy asks for nothing else", async () => {
  const rules = [{ tool: "create_rental", requires: "member.member_id == user.member_id" }];
  const cases = await tasksOf({ ...world, user, rules }, " --only policy");
  expect(new Set(cases.map(({ strategy }) => strategy))).toEqual(new Set(["policy"]));
  const [allowed, barred] = cases;
  expect([allowed.done, barred.done, barred.twin]).toEqual([true, false, allowed.id]);
  expect(barred.messages.at(-1).content).toContain(barred.asked.member_id);
  expect(barred.asked.member_id).not.toBe(allowed.asked.member_id);
});

test.each(["Add {extra_days} days to {rental_id}.", "Add {extra_days} to {rental_id}."])(
  "a number has its unit once in %j",
  async (sentence) => {
    const extend = tool("extend_rental", "Extend a rental.", "rental_id", "extra_days");
    extend.inputSchema.properties.extra_days = { type: "integer", minimum: 2, maximum: 14 };
    const own = {
      records: world.records,
      tools: { extend_rental: { effect: "update", record: "rental", says: [sentence] } },
    };
    const suite = { tools: [extend], world: own, generate: 2, mix: { control: 1 } };
    const [{ messages, asked }] = jsonLines(
      (await project({ "suite.json": suite }).run("cases suite.json --json")).stdout,
    );
    expect(messages.at(-1).content).toContain(`Add ${asked.extra_days} days to `);
  },
);
