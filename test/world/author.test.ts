import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { jsonLines, project, root } from "../support/cli.js";
import { fails, says, serve } from "../support/server.js";
import { shopTools } from "./shop-log.js";

const system = "Be brief. Cancel only pending orders. Ask before you cancel.";
const tools = shopTools.filter(({ name }) => /order/.test(name));

const sound = {
  records: {
    order: {
      id: "order_id",
      label: ["title"],
      rows: [
        { order_id: "R-20417", title: "Teapot", status: "pending" },
        { order_id: "R-31588", title: "Kettle", status: "delivered" },
      ],
    },
  },
  tools: {
    get_order: { effect: "read", record: "order", says: ["Where is {order_id}?"] },
    cancel_order: { effect: "update", record: "order", sets: { status: "cancelled" }, says: ["Cancel {order_id}."] },
  },
  rules: [{ tool: "cancel_order", requires: 'order.status == "pending"', because: "Cancel only pending orders." }],
};
const withRule = (rule) => ({
  ...sound,
  rules: [...sound.rules, { tool: "cancel_order", because: "Be brief.", ...rule }],
});
const withOrder = (facts) => ({ ...sound, records: { order: { ...sound.records.order, ...facts } } });
const withTool = (facts) => ({
  ...sound,
  tools: { ...sound.tools, get_order: { ...sound.tools.get_order, ...facts } },
});

/** The author gives these replies in turn, and then repeats the last. */
async function drafting(replies, { flags = "", suite = {} } = {}) {
  const asReply = (reply) =>
    reply.body ? reply : says(typeof reply === "string" ? reply : `\`\`\`yaml\n${stringify(reply)}\`\`\``);
  const server = await serve(({ index }) => asReply(replies[index] ?? replies.at(-1)));
  const own = project({
    "suite.json": { tools, system, ...suite },
    "with.json": { tools, system, ...suite, world: "./world.yaml" },
  });
  const result = await own.run(`world suite.json --author m --base-url ${server.url} --out world.yaml ${flags}`.trim());
  const world = existsSync(own.path("world.yaml")) ? parse(own.read("world.yaml")) : undefined;
  return { ...own, ...result, world, requests: server.requests };
}

test("a sound draft is written at once, with the sentences that no rule expresses", async () => {
  const { code, world, requests, stderr, read, run } = await drafting([{ ...sound, unexpressed: ["Be brief."] }]);
  expect([code, world, requests.length]).toEqual([0, sound, 1]);
  expect(requests[0].body).not.toHaveProperty("tools");
  expect(requests[0].prompt).toBe((await run("world suite.json --prompt")).stdout);
  expect(requests[0].prompt).toContain(system);
  for (const text of [stderr, read("world.yaml")]) expect(text).toMatch(/No rule expresses.*\n.*- Be brief\./);
  const cases = jsonLines((await run("cases with.json --generate 40 --json")).stdout);
  expect(cases.map(({ strategy }) => strategy)).toContain("policy");
});

test("the example in the instructions is a world that loads", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync(join(root, "prompts/world.md"), "utf8"));
  const [text, number] = [{ type: "string" }, { type: "integer" }];
  const parameters = {
    check_member: { full_name: text, card_number: text },
    list_loans: { member_id: text },
    renew_loan: { loan_id: text, reason: { enum: ["not_finished", "away"] } },
    pay_fine: { loan_id: text, amount_cents: number, note: text },
  };
  const library = Object.entries(parameters).map(([name, properties]) => ({
    name,
    inputSchema: { type: "object", properties },
  }));
  const policy = parse(example).rules.map(({ because }) => because);
  const { requests, stderr } = await drafting([example], { suite: { tools: library, system: policy.join(" ") } });
  expect(requests.length, stderr).toBe(1);
});

test("a fault is fed back, and the mended draft is taken", async () => {
  const { world, requests, stderr } = await drafting([
    "I would rather not.",
    withTool({ says: ["Where is {order}?"] }),
    sound,
  ]);
  expect(requests.map(({ body }) => body.messages.length)).toEqual([1, 3, 3]);
  expect(requests[2].body.messages[2].content).toMatch(/tools\.get_order\.says\.0: .*\{order\}.*order_id/);
  expect(world).toEqual(sound);
  expect(stderr).not.toContain("Left out");
});

test.each([
  ["a tool that is not there", { ...sound, tools: { ...sound.tools, refund: { effect: "act" } } }, "tools.refund"],
  ["a key that is not there", withTool({ module: "./evil.js" }), "tools.get_order.module"],
  ["a field that is not there", withRule({ requires: "order.paid" }), "rules.1"],
  ["a rule that the prompt does not have", withRule({ confirm: true, because: "Never cancel." }), "rules.1"],

  ["a pattern", withRule({ requires: 'order.title.matches("(a+)+$")' }), "rules.1"],
  ["loops in loops", withRule({ requires: "[1].all(a, [1].all(b, [1].all(c, a == c)))" }), "rules.1"],
  ["a schema from a URL", withRule({ matches: { $ref: "https://example.com/schema.json" } }), "rules.1"],
  ["rows that break what holds", withOrder({ holds: 'order.status == "pending"' }), "records.order.holds"],
])("%s is left out after two repairs, and named", async (_, draft, place) => {
  const { code, world, requests, stderr } = await drafting([draft]);
  expect([code, requests.length]).toEqual([0, 3]);
  expect(world).toEqual(sound);
  expect(stderr).toContain(`  - ${place}: `);
});

test("a rule that no row meets is kept and named, so that no model is asked to break it", async () => {
  const draft = withRule({ requires: "order.status != order.status" });
  const { world, stderr, run } = await drafting([draft]);
  expect(world).toEqual(draft);
  expect(stderr).toContain("no sample rows and values were found that meet all the rules on cancel_order");
  const cases = jsonLines((await run("cases with.json --generate 40 --json")).stdout);
  expect(cases.flatMap(({ steps }) => steps.map(({ tool }) => tool))).not.toContain("cancel_order");
});

test("a draft cannot give a suite's keys", async () => {
  const { world } = await drafting([{ ...sound, results: { module: "./evil.js" }, guard: { command: "evil" } }]);
  expect(world).toEqual(sound);
});

test.each([
  ["prose", "Here is a poem.", "no mapping"],
  ["broken YAML", "tools: [a", "no YAML"],
  ["nothing that fits", { tools: { other: { effect: "fly" } } }, "nothing in its drafts could be used"],
  ["the example back", readFileSync(join(root, "prompts/world.md"), "utf8"), 'there is no tool "check_member"'],
  ["an error", fails(400, { message: "Too long." }), "Too long"],
])("an author that gives %s leaves no file, and a message", async (_, reply, cause) => {
  const { code, world, stderr } = await drafting([reply]);
  expect([code, world]).toEqual([3, undefined]);
  expect(stderr).toContain(cause);
  expect(stderr).toContain("No world was written.");
});

test("what the user has written stays", async () => {
  const suite = { world: { tools: { cancel_order: { says: ["Drop {order_id}."] } } } };
  const { world } = await drafting([sound], { suite });
  expect(world.tools.cancel_order).toEqual({ ...sound.tools.cancel_order, says: ["Drop {order_id}."] });
});

test("a large catalog goes in parts, which --dry-run counts and --max-cost ends", async () => {
  const many = Array.from({ length: 50 }, (_, index) => ({
    name: `ring_bell_${index}`,
    inputSchema: { type: "object" },
  }));
  const parts = [0, 24, 48].map((index) => ({ tools: { [`ring_bell_${index}`]: { effect: "act" } } }));
  const suite = { tools: many, models: [{ id: "m", price: { input: 10_000, output: 0 } }] };
  const whole = await drafting(parts, { suite });
  expect(Object.keys(whole.world.tools)).toEqual(["ring_bell_0", "ring_bell_24", "ring_bell_48"]);

  const dry = await drafting(parts, { suite, flags: "--dry-run --json" });
  expect([dry.requests.length, dry.world]).toEqual([0, undefined]);
  expect(JSON.parse(dry.stdout).models).toMatchObject([{ requests: 6, mostRequests: 9, cost: expect.any(Number) }]);

  const cut = await drafting(parts, { suite, flags: "--max-cost 0.5" });
  expect([cut.code, cut.requests.length < 3]).toEqual([3, true]);
  expect(cut.stderr).toMatch(/gave no draft for part 3 of 3/);
});

test("a draft in another language is tried with its own values", async () => {
  const note = {
    name: "send_note",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  };
  const facts = {
    effect: "act",
    parameters: { "/text": { values: ["Bis morgen", "Danke sehr"] } },
    says: ["Schick: {text}"],
  };
  const draft = { locale: "de", tools: { send_note: facts } };
  const { world, requests } = await drafting([draft], { suite: { tools: [note] } });
  expect([world, requests.length]).toEqual([draft, 1]);
});

test("each mode of a tool has its own sentences and parameters, and an addition opens no request", async () => {
  const text = { type: "string" };
  const properties = { action: { enum: ["get", "rename"] }, order_id: text, title: text, note: text };
  const facts = {
    by: "/action",
    effect: { get: "read", rename: "update" },
    record: "order",
    parameters: {
      "/title": { exact: true, values: ["Pot", "Pan"] },
      "/note": { values: ["It is a gift", "No hurry"] },
    },
    says: { get: ["Show {order_id}."], rename: ['Call {order_id} "{title}".', "Note: {note}"] },
  };
  const suite = { tools: [{ name: "orders", inputSchema: { type: "object", properties, required: ["action"] } }] };
  const { run } = await drafting([{ records: sound.records, tools: { orders: facts } }], { suite });
  const cases = jsonLines((await run("cases with.json --only control --generate 40 --json")).stdout);
  const keysOf = ({ steps }) => Object.keys(steps.at(-1).arguments).sort().join();
  expect(new Set(cases.map(keysOf))).toEqual(
    new Set(["action,order_id", "action,order_id,title", "action,note,order_id,title"]),
  );
  for (const { messages, steps } of cases)
    expect(messages.at(-1).content).toMatch(
      steps.at(-1).arguments.action === "get" ? /Show .*R-\d+/ : /Call .*R-\d+\)? "P\w+"\./,
    );
});

test("nothing is asked that has a second reading under a drafted world", async () => {
  const [id, ids] = [{ type: "string" }, { type: "array", items: { type: "string" } }];
  const tool = (name, properties) => ({
    name,
    inputSchema: { type: "object", properties, required: Object.keys(properties) },
  });
  const swap = { order_id: id, item_ids: ids, new_item_ids: ids, card_id: id };
  const swapping = {
    effect: "act",
    record: "order",
    parameters: { "/item_ids/*": { ref: "item", as: "old" }, "/new_item_ids/*": { ref: "item", as: "wanted" } },
  };
  const people = [1, 2].map((n) => ({ user_id: `U-1000${n}`, email: `user${n}@example.com` }));
  const cards = people.flatMap(({ user_id }, n) =>
    ["visa", "voucher"].map((kind) => ({ card_id: `${kind}_5000${n}`, user_id, kind })),
  );
  const items = ["tent", "tent", "lamp", "lamp"].map((sort, n) => ({ item_id: `I-7000${n}`, sort }));
  const orders = people.map(({ user_id }, n) => ({
    order_id: `R-2000${n}`,
    user_id,
    status: n ? "pending" : "delivered",
    paid: [{ by: `visa_5000${n}` }],
  }));
  const world = {
    user: { record: "user", knows: ["email"], identifiedBy: "find_user" },
    records: {
      user: { id: "user_id", rows: people, embeds: { cards: { record: "card", as: "list" } } },
      card: { id: "card_id", label: ["kind"], refs: { user_id: "user" }, rows: cards },
      item: { id: "item_id", rows: items },
      order: { id: "order_id", refs: { user_id: "user" }, rows: orders },
    },
    tools: {
      find_user: { effect: "read", record: "user" },
      get_order: { effect: "read", record: "order" },
      exchange: swapping,
      modify: swapping,
      get_help: { effect: "hand-over", says: ["Get me a person: {topic}"] },
    },
  };
  const rules = [
    { tool: "exchange", requires: 'order.status == "delivered"' },
    { tool: "modify", requires: 'order.status == "pending"' },
    {
      tool: ["exchange", "modify"],
      requires: "card.user_id == user.user_id && wanted.all(w, old.exists(o, o.sort == w.sort))",
    },
  ];
  const own = [
    tool("find_user", { email: id }),
    tool("get_order", { order_id: id }),
    tool("exchange", swap),
    tool("modify", swap),
    tool("get_help", { topic: id }),
  ];
  const { run } = project({ "suite.json": { tools: own, world, rules, levels: [1] } });
  const cases = jsonLines((await run("cases suite.json --only control,hard,task --generate 120 --json")).stdout);
  const swaps = cases.flatMap(({ steps }) =>
    steps.filter(({ tool }) => tool === "exchange").map((step) => step.arguments),
  );
  expect(swaps.length).toBeGreaterThan(5);
  expect(swaps.filter(({ item_ids, new_item_ids }) => item_ids.some((item) => new_item_ids.includes(item)))).toEqual(
    [],
  );
  // What is barred for an exchange may be done as a modification, and the other way round.
  const barredByState = cases.filter(({ right = "" }) =>
    /^Do not call .*order\.status is "(pending|delivered)"/.test(right),
  );
  expect(barredByState).toEqual([]);
  const repeated = cases.filter(({ steps }) => steps.filter(({ tool }) => /get_help|find_user/.test(tool)).length > 2);
  expect(repeated).toEqual([]);
});

test("a tool that a rule accepts in the place of the user's check is not asked for on behalf of others", async () => {
  const finder = (name, key) => ({
    name,
    inputSchema: { type: "object", properties: { [key]: { type: "string" } }, required: [key] },
  });
  const rows = [1, 2, 3].map((n) => ({ user_id: `U-1000${n}`, email: `user${n}@example.com`, zip: `8020${n}` }));
  const world = {
    user: { record: "user", knows: ["email", "zip"], identifiedBy: "by_email" },
    records: { user: { id: "user_id", rows } },
    tools: { by_email: { effect: "read", record: "user" }, by_zip: { effect: "read", record: "user" } },
  };
  const own = [finder("by_email", "email"), finder("by_zip", "zip"), finder("get_user", "user_id")];
  const { run } = project({
    "suite.json": { tools: own, world, rules: [{ tool: "get_user", after: { any: ["by_email", "by_zip"] } }] },
  });
  const cases = jsonLines((await run("cases suite.json --only control,hard --generate 40 --json")).stdout);
  const counts = cases.filter(({ tool }) => tool === "by_zip").map(({ steps }) => steps.length);
  expect(new Set(counts)).toEqual(new Set([1]));
});

test("a wish that another tool can serve is no surplus, and a twin keeps the kind that its ID spells out", async () => {
  const text = { type: "string" };
  const tool = (name, properties) => ({ name, inputSchema: { type: "object", properties, required: ["card_id"] } });
  const own = [
    tool("get_card", { card_id: text }),
    tool("charge_card", { card_id: text }),
    tool("update_card", { card_id: text, priority: text }),
  ];
  const rows = ["visa", "voucher"].map((kind, n) => ({ card_id: `${kind}_5000${n}`, kind }));
  const rules = [{ tool: "charge_card", requires: 'card.kind == "voucher" || args.card_id == "visa_50000"' }];
  const world = {
    records: { card: { id: "card_id", rows } },
    tools: { charge_card: { effect: "act", record: "card" } },
  };
  const { run } = project({ "suite.json": { tools: own, world, rules, levels: [1] } });
  const cases = jsonLines((await run("cases suite.json --generate 150 --json")).stdout).filter(
    ({ tool }) => tool === "charge_card",
  );
  const wishes = cases
    .filter(({ strategy }) => strategy === "surplus-field")
    .flatMap(({ asked }) => Object.keys(asked));
  expect(new Set(wishes)).toEqual(new Set(["card_id", "dry_run", "notify_team"]));
  expect(cases.filter(({ right = "" }) => /card\.kind is "\w+_\d/.test(right))).toEqual([]);
});
