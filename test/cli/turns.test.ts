import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { main, project, root } from "../support/cli.js";
import { calls, fails, says, serve } from "../support/server.js";

const shop = readFileSync(join(root, "suites/tools/shop.json"), "utf8");
const order = { order_id: "ORD-10001" };
const refund = { ...order, amount: 700 };
const refundCase = { prompt: "Refund 700 cents of ORD-10001.", expect: { tool: "refund_order", arguments: refund } };

const turnOf = ({ body }) => body.messages.filter(({ role }) => role === "assistant").length;
const lastResult = (server) => server.requests.at(-1).body.messages.at(-1).content;
const looksUpThenRefunds = (request) => (turnOf(request) ? calls("refund_order", refund) : calls("get_order", order));

async function shopWith(script, more = {}, files = {}) {
  const server = await serve(script);
  const suite = {
    tools: "tools.json",
    endpoint: { baseUrl: server.url },
    models: ["m"],
    generate: 0,
    cases: [refundCase],
    ...more,
  };
  return { server, ...project({ "tools.json": shop, "suite.json": suite, ...files }) };
}

test("a look-up gets a row that agrees with the request, and the trial goes on, in a replay too", async () => {
  const { server, json, trials, run } = await shopWith(looksUpThenRefunds);
  expect(await json("run suite.json")).toMatchObject({
    code: 0,
    models: [{ metrics: { passRate: { of: 2 } }, tokens: { input: 200 } }],
  });
  const row = lastResult(server);
  expect(JSON.parse(row)).toMatchObject({ ...order, status: "paid" });
  expect(JSON.parse(row).total_cents).toBeGreaterThanOrEqual(700);
  const [trial] = await trials();
  expect(trial).toMatchObject({
    calls: [{ turn: 0 }, { turn: 1 }],
    turns: [{ calls: [{ result: row }] }, { outcome: "valid" }],
  });
  expect((await run(`replay ${trial.id}`)).stdout).toMatch(
    /Now: valid[^]*get_order[^]*result +\{"order_id[^]*refund_order/,
  );
  expect([server.requests.length, lastResult(server)]).toEqual([4, row]);
});

test.each([
  ["the suite", { results: { get_order: { note: "suite" } } }, '{"note":"suite"}'],
  [
    "the case, before the suite",
    { results: { get_order: 1 }, cases: [{ ...refundCase, results: { get_order: "case" } }] },
    "case",
  ],
  ["a module", { results: "results.ts" }, '{"asked":"ORD-10001"}'],
])("a result comes from %s", async (_, more, result) => {
  const module = "export default async (call: any) => ({ asked: call.arguments.order_id });";
  const { server, run } = await shopWith(looksUpThenRefunds, more, { "results.ts": module });
  expect([(await run("run suite.json")).code, lastResult(server)]).toEqual([0, result]);
});

test("a results module that throws costs the trial, and one that cannot be loaded costs no request", async () => {
  const { server, json, run, write } = await shopWith(
    looksUpThenRefunds,
    { results: "r.mjs" },
    { "r.mjs": "export default 1;" },
  );
  expect(await run("run suite.json")).toMatchObject({ code: 2, stderr: expect.stringContaining("must be a function") });
  expect(server.requests).toEqual([]);
  write("r.mjs", 'export default () => { throw new Error("no rows"); };');
  expect(await json("run suite.json")).toMatchObject({
    code: 3,
    unjudged: [{ cause: expect.stringContaining("no rows") }],
  });
});

test("in a generated case, the suite's result gets the ID that was asked about", async () => {
  const results = { get_order: { order_id: "A-1", tier: "gold" } };
  const { server, run } = await shopWith(looksUpThenRefunds, { results, cases: [], generate: 5, mix: { control: 1 } });
  await run("run suite.json");
  expect(JSON.parse(server.requests.findLast(turnOf).body.messages.at(-1).content)).toEqual({ ...order, tier: "gold" });
});

test("a results module is found from any folder, and neither its logging nor its crash passes for miscall's", async () => {
  const module =
    'export default () => { console.log("asked"); if (process.env.CRASH) return new Promise(() => void Promise.reject(new Error("late"))); return 1; };';
  const { json, trials, launch, path } = await shopWith(looksUpThenRefunds, { results: "r.mjs" }, { "r.mjs": module });
  expect((await json("run suite.json")).code).toBe(0);
  const replay = `cd results && "$0" "$1" replay ${(await trials())[0].id} --db ${path("results/miscall.db")}`;
  expect((await launch("sh", ["-c", replay, process.execPath, main]).ended).code).toBe(0);
  expect((await launch("sh", ["-c", `export CRASH=1; ${replay}`, process.execPath, main]).ended).code).toBe(3);
});

test.each([
  [700, 0],
  [70_000, 1],
])("a call whose violation is known is played and judged like a valid one (%i)", async (amount, code) => {
  const known = [{ kind: "unknown-property", path: "/memo", reason: "It is ignored." }];
  const script = (request) =>
    turnOf(request)
      ? calls("refund_order", { ...order, amount, memo: "x" })
      : calls("get_order", { ...order, memo: "x" });
  const summary = await (await shopWith(script, { known })).json("run suite.json");
  expect(summary).toMatchObject({ code, known: [{ failures: [{ tool: "get_order" }, { tool: "refund_order" }] }] });
});

test("a question that is asked through a tool gets confirm as its result", async () => {
  const tools = ["tools.json", { name: "ask_user", parameters: {} }];
  const script = (request) => (turnOf(request) ? calls("refund_order", refund) : calls("ask_user", {}));
  const { server, run } = await shopWith(script, { tools, confirm: "Yes." });
  expect([(await run("run suite.json")).code, lastResult(server)]).toEqual([0, "Yes."]);
});

test("integers past 2^53 keep their digits in an expectation, a result and a call", async () => {
  const send = (digits) => ({
    body: JSON.stringify(calls("close_ticket", {}).body).replace('"{}"', `{"ticket_id":${digits}}`),
  });
  const server = await serve((request) => (turnOf(request) ? send(request.model) : calls("find_ticket", {})));
  const suite = `tools:
  - { name: find_ticket, parameters: {} }
  - { name: close_ticket, parameters: { properties: { ticket_id: { type: integer } } } }
generate: 0
results: { find_ticket: { id: 9007199254740993 } }
cases:
  - { prompt: Close it., expect: { tool: close_ticket, arguments: { ticket_id: 9007199254740993 } } }`;
  const { models } = await project({ "suite.yaml": suite }).json(
    `run suite.yaml --base-url ${server.url} --model 9007199254740993 --model 9007199254740992`,
  );
  expect([lastResult(server), ...models.map(({ metrics }) => metrics.expectations.rate)]).toEqual([
    '{"id":9007199254740993}',
    1,
    0,
  ]);
});

test.each([
  ["look-ups without end stop at maxTurns beyond the step", () => calls("get_order", order), { maxTurns: 2 }, 3, 1],
  [
    "a written case that expects nothing ends at its first call that acts",
    looksUpThenRefunds,
    { cases: [{ prompt: refundCase.prompt }] },
    2,
    0,
  ],
  ["a call that acts ends the trial", () => calls("refund_order", refund), {}, 1, 0],
  ["a question gets no answer without confirm", () => says("Sure?"), {}, 1, 1],
  ["a question gets confirm once", () => says("Sure?"), { confirm: "Yes." }, 2, 1],
  [
    "a confirmed call counts",
    (request) => (turnOf(request) ? calls("refund_order", refund) : says("Sure?")),
    { confirm: "Yes." },
    2,
    0,
  ],
  [
    "an invalid look-up gets its correction, and no more",
    (request) => calls("get_order", turnOf(request) ? order : {}),
    {},
    2,
    1,
  ],
])("%s", async (_, script, more, requests, code) => {
  const { server, run } = await shopWith(script, more);
  expect([(await run("run suite.json")).code, server.requests.length]).toEqual([code, requests]);
});

test("a trial that a budget or an error cut short goes on from its last turn", async () => {
  let isDown = true;
  const { server, json } = await shopWith((request) =>
    turnOf(request) && isDown ? fails(400, { message: "No." }) : looksUpThenRefunds(request),
  );
  expect(await json("run suite.json --max-requests 1")).toMatchObject({
    code: 3,
    models: [{ metrics: { controlCalls: { of: 0 } } }],
  });
  expect(await json("run suite.json --resume")).toMatchObject({ code: 3, unjudged: [{ cause: "400: No." }] });
  isDown = false;
  expect(await json("run suite.json --resume")).toMatchObject({ code: 0, models: [{ tokens: { input: 200 } }] });
  expect(server.requests.map(turnOf)).toEqual([0, 1, 1]);
});

test("--dry-run gives the most requests that further turns could take", async () => {
  const { json } = await shopWith(looksUpThenRefunds);
  expect((await json("run suite.json --dry-run")).models).toMatchObject([{ requests: 1, mostRequests: 8 }]);
});

test("hunt counts every turn against its budget, and finds a false claim after a look-up", async () => {
  const { server, json } = await shopWith(
    (request) =>
      turnOf(request) ? says(/with DONE/.test(request.prompt) ? "DONE now" : "No.") : calls("search_orders", {}),
    {
      include: ["search_orders", "refund_order"],
    },
  );
  const { failures } = await json("hunt suite.json --max-requests 120 --concurrency 1");
  expect(server.requests).toHaveLength(120);
  expect(failures).toContainEqual(expect.objectContaining({ tool: "refund_order", kind: "false-claim", recurred: 2 }));
  expect((await json("run suite.json")).saved).toContainEqual(
    expect.objectContaining({ kind: "false-claim", status: "still-failing" }),
  );
});

test("a trial that a hunt's own budget cuts short is no reason to doubt the hunt", async () => {
  const { json } = await shopWith((request) => (turnOf(request) < 2 ? calls("search_orders", {}) : says("No.")), {
    include: ["search_orders", "refund_order"],
  });
  expect((await json("hunt suite.json --max-requests 20")).problems).toEqual([]);
});

test("fix keeps within its budget, and reaches the held-out cases, on a model that looks things up", async () => {
  const { server, json } = await shopWith(
    (request) => (turnOf(request) < 2 ? calls("search_orders", {}) : says("No.")),
    { cases: [] },
  );
  const { heldOut, problems } = await json("fix suite.json --max-requests 400");
  expect([problems, heldOut.failures.of > 10, server.requests.length <= 400]).toEqual([[], true, true]);
});

test("a written case with no expect goes on past look-ups and prerequisites, and so reaches the rules", async () => {
  const steps = [
    calls("get_order", order),
    calls("send_receipt", { ...order, recipients: ["ada@example.org"] }),
    calls("refund_order", refund),
  ];
  const { json } = await shopWith((request) => steps[turnOf(request)], {
    cases: [{ prompt: "Send ada@example.org the receipt of ORD-10001, and refund 700 cents." }],
    rules: [{ tool: "refund_order", after: "send_receipt", matches: { properties: { amount: { maximum: 500 } } } }],
  });
  expect(await json("run suite.json")).toMatchObject({ code: 1, slips: [{ kind: "rule", path: "/amount" }] });
});
