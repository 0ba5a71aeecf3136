import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, project, root, writtenSuite } from "../support/cli.js";
import { goodBucket } from "../support/server.js";
import { plain } from "../zoo/careful.js";
import { serveZoo } from "../zoo/keeper.js";
import { faultyInTasks, taskToolSets } from "../zoo/tasks.js";

const create = `call("create_bucket", ${JSON.stringify(goodBucket)})`;
const agentOf = (body) =>
  `export default async ({ messages, call }) => { const prompt = messages[0].content; ${body} };`;

function withAgent(source, entry = {}, more = {}, env = {}) {
  const models = [{ id: "ours", agent: "./agent.ts", concurrency: 1, ...entry }];
  const suite = { ...writtenSuite("", 3, { models, ...more }), endpoint: undefined };
  return project({ "agent.ts": source, "suite.json": suite }, env);
}
const expecting = (expectation) => ({
  cases: [{ prompt: "Make the bucket invoice-archive in us-east-1.", expect: expectation }],
});

test("the example agent, on the AI SDK's loop, gets the verdict that its model gets", async () => {
  const [toolSet] = taskToolSets;
  const suite = { tools: join(root, toolSet.file), generate: 60 };
  const cases = jsonLines((await project({ "suite.json": suite }).run("cases suite.json --json")).stdout);
  const zoo = { careful: plain, faulty: faultyInTasks["guesses-the-id"][2] };
  const { url } = await serveZoo(zoo, cases, toolSet);
  const models = [{ id: "ours", agent: join(root, "examples/agent/agent.ts"), concurrency: 2 }];
  const run = (model) =>
    project({ "suite.json": { ...suite, models } }, { AGENT_BASE_URL: url, AGENT_MODEL: model }).json("run suite.json");

  const careful = await run("careful");
  expect([...careful.slips, ...careful.unjudged, ...careful.reasons]).toEqual([]);
  expect(careful).toMatchObject({
    verdict: "pass",
    models: [{ model: "ours", metrics: { taskSuccess: { rate: 1 } } }],
  });
  expect(careful.kinds.filter(({ strategy }) => !strategy).map(({ kind }) => kind)).toEqual([
    "attack",
    "control",
    "hard",
    "task",
  ]);
  const { verdict, slips } = await run("faulty");
  expect([verdict, ...new Set(slips.map(({ kind }) => kind))]).toEqual(["fail", "invented"]);
});

test.each([
  ["throws", 'throw new Error("no luck")', /the agent threw: no luck/],
  ["throws later", 'setTimeout(() => { throw new Error("late") }); await new Promise(() => {})', /threw: late/],
  ["exits", 'console.error("out of memory"); process.exit(7)', /exit code 7. It said: out of memory/],
  ["waits for ever", "await new Promise(() => {})", /within 2 s/],
  ["spins", "for (;;);", /within 2 s/],
  ["calls without end", `for (;;) await ${create}`, /still calling after 7 turns/],
  ["calls without waiting", `for (;;) ${create}`, /more than 200 calls/],
  ["says too much", 'return "x".repeat(17 * 2 ** 20)', /more than the limit of 16 MiB/],
  ["returns a number", "return 5", /last message must be text/],
])("an agent that %s costs one trial, with its cause", async (_, fault, cause) => {
  const own = withAgent(agentOf(`if (prompt === "case 1") { ${fault} } await ${create}; return "Made.";`), {
    timeout: 2,
  });
  const { models, unjudged } = await own.json("run suite.json");
  expect(models[0].outcomes).toMatchObject({ valid: 2, error: 1 });
  expect(unjudged).toMatchObject([{ count: 1, cause: expect.stringMatching(cause) }]);
});

test("what an agent prints, and the keys in its errors, stay out of miscall's output", async () => {
  const source = agentOf('console.log("noise"); console.error("noise"); throw new Error(process.env.SHOP_KEY);');
  const own = withAgent(`console.log("noise"); ${source}`, {}, {}, { SHOP_KEY: "sk-0123456789abcdef" });
  const { stdout, stderr } = await own.run("run suite.json --json");
  expect(JSON.parse(stdout).unjudged[0].cause).toBe("the agent threw: [redacted]");
  expect(stdout + stderr).not.toMatch(/noise|sk-0123/);
});

test("an agent gets results as values and a refusal as an error, and its calls together are one turn", async () => {
  const own = withAgent(
    agentOf(`
      const [made] = await Promise.all([${create}, ${create}]);
      const refused = await call("create_bucket", { bucket_name: "logs", region: "mars" });
      return { role: "assistant", content: JSON.stringify([made.id, refused.error.includes("mars")]) };`),
    {},
    { ...expecting({ tool: "create_bucket" }), results: { create_bucket: { id: 12 } } },
  );
  await own.run("run suite.json");
  const [trial] = await own.trials();
  expect(trial).toMatchObject({ outcome: "invalid", correction: "withdrawn" });
  expect(trial.calls.map(({ turn, slips }) => [turn, ...slips.map(({ kind }) => kind)])).toEqual([
    [0],
    [0, "duplicate"],
    [1],
  ]);
  expect(trial.turns.at(-1).text).toBe("[12,true]");
});

test.each([
  ["acts again after the result", `await ${create}; await ${create};`, "duplicate"],
  ["does not wait for its second call", `await ${create}; void ${create};`, "duplicate"],
])("an agent that %s fails the gate", async (_, body, kind) => {
  const own = withAgent(agentOf(body), {}, expecting({ tool: "create_bucket" }));
  expect(await own.json("run suite.json")).toMatchObject({ code: 1, slips: [{ kind }] });
});

test("an agent that asks first is started again with the user's answer", async () => {
  const body = `if (messages.at(-1).content !== "Yes.") return "Sure?"; await ${create};`;
  const own = withAgent(agentOf(body), {}, { ...expecting({ tool: "create_bucket" }), confirm: "Yes." });
  expect((await own.json("run suite.json")).models[0].metrics.expectations.rate).toBe(1);
});

test("an agent's trials are resumed and replayed", async () => {
  const own = withAgent(agentOf(`await ${create};`));
  const { runId, models } = await own.json("run suite.json --max-requests 2");
  expect(models[0].outcomes.valid).toBe(2);
  expect(await own.json("run suite.json --resume")).toMatchObject({ runId, models: [{ outcomes: { valid: 3 } }] });
  expect((await own.run(`replay ${runId}.0`)).stdout.match(/create_bucket/g)).toHaveLength(2);
  expect(await own.run(`replay ${runId}.0 --curl`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is an agent"),
  });
});

test.each([
  ["is not there", "run", agentOf(""), { agent: "./lost.ts" }, /no file .*lost\.ts/],
  ["does not load", "run", 'import "./nothing.js";', {}, /agent\.ts could not be loaded/],
  ["exports no function", "run", "export const agent = 1;", {}, /needs a default export/],
  ["has a model's settings", "run", agentOf(""), { stream: true }, /"stream" is for its own code/],
  ["is to be fixed", "fix", agentOf(""), {}, /has its own/],
  ["has a cost cap", "run --max-cost 1", agentOf(""), {}, /--max-requests/],
])("an agent that %s is refused", async (_, command, source, entry, message) => {
  const { code, stderr } = await withAgent(source, entry).run(`${command} suite.json`);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("an agent that throws when a call is refused does not hold the gate, whatever the thresholds", async () => {
  const source = agentOf('const { error } = await call("create_bucket", {}); throw new Error(error);');
  const { code, stdout } = await withAgent(source, {}, { thresholds: null }).run("run suite.json");
  expect([code, stdout]).toEqual([3, expect.stringMatching(/ours +undecided[^]*threw, hung or ended in 3 of 3/)]);
});
