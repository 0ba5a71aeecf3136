import { expect, test } from "vitest";
import { parse } from "yaml";
import { jsonLines, project } from "../support/cli.js";
import { calls, says, serve } from "../support/server.js";
import { customers, shopLog, shopTools } from "./shop-log.js";

async function observed(files = {}) {
  const suite = { tools: "tools.json", world: "./world.yaml" };
  const own = project({ "tools.json": shopTools, "log.jsonl": shopLog, "suite.json": suite, ...files });
  expect(await own.run("world tools.json --from log.jsonl --out world.yaml")).toMatchObject({ code: 0 });
  return { ...own, world: parse(own.read("world.yaml")) };
}

test("a log shows the records, what flows where, the states, the pages and the errors", async () => {
  const { world } = await observed();
  expect(world.records).toMatchObject({
    customer: { id: "customer_id", embeds: { cards: { record: "card", as: "map" } } },
    order: { id: "order_id", refs: { customer_id: "customer" }, embeds: { items: { record: "item", as: "list" } } },
    card: { refs: { customer_id: "customer" } },
    item: { refs: { order_id: "order" } },
  });
  // A payment names a card, and is none.
  expect(world.records.order.embeds).not.toHaveProperty("payments");
  expect(world.records.order.rows[0].payments[0].card_id).toBe(world.records.card.rows[0].id);
  expect(world.records.card.rows.slice(0, 2)).toEqual([
    {
      id: expect.stringMatching(/^visa_\d{7}$/),
      customer_id: expect.any(String),
      kind: "visa",
      last_four: expect.any(String),
    },
    {
      id: expect.stringMatching(/^voucher_\d{7}$/),
      customer_id: expect.any(String),
      kind: "voucher",
      balance: expect.any(Number),
    },
  ]);
  expect(world.tools).toMatchObject({
    find_customer_id_by_email: { effect: "read", record: "customer", returns: "customer_id" },
    list_orders: {
      parameters: { "/after": { role: "cursor" } },
      result: { at: "/data", pages: { "/meta/next_cursor": "next" } },
    },
    get_order: { notFound: "Error: order not found" },
    cancel_order: {
      expects: { status: "pending" },
      sets: { status: "cancelled" },
      parameters: { "/order_id": { from: ["list_orders"] } },
    },
    return_items: { record: "order", parameters: { "/item_ids/*": { ref: "item", from: ["get_order"] } } },
  });
  expect(world.tools.cancel_order.errors).toEqual(["Error: … was delivered to … at …"]);
});

test("the file has none of the log's personal values or IDs", async () => {
  const { read } = await observed();
  const file = read("world.yaml").toLowerCase();
  const personal = customers.flatMap(({ shown: { customer_id, name, email, address }, cards, orders }) => [
    ...[customer_id, ...name.split(" "), email, address.street, address.city, address.zip],
    ...cards.flatMap(({ id, last_four }) => [id, ...(last_four ? [`"${last_four}"`] : [])]),
    ...orders.flatMap(({ order_id, items, payments }) => [
      order_id,
      `${payments[0].amount}`,
      ...items.map(({ item_id }) => item_id),
    ]),
  ]);
  expect(personal.filter((value) => file.includes(value.toLowerCase()))).toEqual([]);
});

test("the simulation answers in the log's shapes, and tasks need its look-ups", async () => {
  const { run, world } = await observed();
  const tasks = jsonLines((await run("cases suite.json --only task --generate 80 --json")).stdout);
  const lookedUp = tasks.flatMap(({ steps }) => steps.slice(0, -1).map(({ tool }) => tool));
  expect(lookedUp).toEqual(expect.arrayContaining(["list_orders", "get_order", "get_customer"]));
  // A card that is asked for by its kind has an ID of that kind.
  const byKind = tasks.flatMap(({ messages, steps }) => {
    const [[, kind] = [], id] = [
      /kind "(\w+)"/.exec(messages.at(-1).content) ?? [],
      steps.find(({ tool }) => tool === "return_items")?.arguments.card_id,
    ];
    return kind && id ? [id.startsWith(kind)] : [];
  });
  expect(new Set(byKind)).toEqual(new Set([true]));

  const [order] = world.records.order.rows;
  const script = [
    ["get_order", { order_id: order.order_id }],
    ["list_orders", { customer_id: order.customer_id }],
    ["get_order", { order_id: "#R2" }],
    ["get_customer", { customer_id: order.customer_id }],
  ];
  const resultsIn = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const server = await serve(({ body }) =>
    script[resultsIn(body).length] ? calls(...script[resultsIn(body).length]) : says("No."),
  );
  const own = project({
    "suite.json": {
      tools: shopTools,
      world,
      generate: 0,
      maxTurns: 6,
      cases: [{ prompt: `Cancel ${order.order_id} of ${order.customer_id}.` }],
    },
  });
  await own.run(`run suite.json --base-url ${server.url} --model m`);
  const [one, list, missing, customer] = resultsIn(server.requests.at(-1).body);
  expect(JSON.parse(one)).toMatchObject({
    order_id: order.order_id,
    address: { street: expect.any(String), zip: expect.any(String) },
  });
  const { item_id, name, price } = world.records.item.rows[0];
  expect(JSON.parse(one).items).toContainEqual({ item_id, name, price });
  expect(Object.keys(JSON.parse(list))).toEqual(["ok", "data", "meta"]);
  expect(Object.keys(JSON.parse(list).data[0])).toEqual(["order_id", "title", "status"]);
  expect(missing).toBe("Error: order not found");
  const fieldsOfCards = Object.values(JSON.parse(customer).cards).map((card) => Object.keys(card).join());
  expect(new Set(fieldsOfCards)).toEqual(new Set(["id,kind,last_four", "id,kind,balance"]));
});

test("the log's own tools will do, and what the user has written goes over what is observed", async () => {
  const written = { tools: "tools.json", world: { tools: { cancel_order: { sets: { status: "void" } } } } };
  const { run, world } = await observed({ "own.json": written });
  expect(parse((await run("world --from log.jsonl")).stdout)).toEqual(world);
  expect(parse((await run("world own.json --from log.jsonl")).stdout).tools.cancel_order).toMatchObject({
    expects: { status: "pending" },
    sets: { status: "void" },
  });
  const { sources } = JSON.parse((await run("world own.json --from log.jsonl --json")).stdout);
  expect([sources["/tools/cancel_order/expects"], sources["/tools/cancel_order/sets"]]).toEqual([
    "observed",
    "declared",
  ]);
});

test("a log of other tools is refused, a broken line is named, and no file is written over", async () => {
  const { run, read, write } = await observed();
  write("other.json", [{ name: "ring_bell", inputSchema: { type: "object" } }]);
  expect(await run("world other.json --from log.jsonl")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no call to these tools"),
  });
  write("broken.jsonl", `${shopLog}\n{"messages": [`);
  expect((await run("world tools.json --from broken.jsonl")).stderr).toMatch(
    /Could not read 1 record.*broken\.jsonl:7/,
  );
  write("world.yaml", "# mine");
  expect(await run("world tools.json --from log.jsonl --out world.yaml")).toMatchObject({ code: 2 });
  expect(read("world.yaml")).toBe("# mine");
});

test("when the tools change, all that is stale or new is named", async () => {
  const { run, write } = await observed();
  write("tools.json", [...shopTools, { name: "ring_bell", inputSchema: { type: "object" } }]);
  expect((await run("world suite.json")).stdout).toMatch(/New to your world\s+- ring_bell is not in it\.\n\n/);
  write(
    "tools.json",
    JSON.stringify(shopTools).replace("cancel_order", "cancel_orders").replaceAll('"after"', '"afterwards"'),
  );
  const { code, stderr } = await run("world suite.json");
  expect(code).toBe(2);
  expect(stderr).toMatch(/world\.yaml:\d+.*cancel_order.*cancel_orders/);
  expect(stderr).toMatch(/world\.yaml:\d+.*\/after\b.*afterwards/);
});
