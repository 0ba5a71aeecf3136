import { expect, test } from "vitest";
import { caseNumber, project, root, writtenSuite } from "../support/cli.js";
import { calls, goodBucket, says, serve } from "../support/server.js";

const replies = [
  calls("create_bucket", goodBucket),
  calls("create_bucket", { ...goodBucket, region: "mars" }),
  calls("create_bucket", { ...goodBucket, owner_email: "the team" }),
  says('<tool_call>{"name": "list_buckets", "arguments": {}}</tool_call>'),
];

async function runWith(body, more = {}) {
  const server = await serve((request) => (request.isCorrection ? says("Sorry.") : replies[caseNumber(request)]));
  const source = `import { readFileSync } from "node:fs";
    const { createGuard } = await import(${JSON.stringify(`${root}/dist/index.js`)});
    const guard = createGuard(JSON.parse(readFileSync("tools.json", "utf8")));
    export default (call) => { const { ok, violations = [] } = guard.check(call); console.log("checking"); ${body} };`;
  const suite = writtenSuite(server.url, 4, {
    guard: "guard.mjs",
    thresholds: { passRate: null, enumEscape: null },
    ...more,
  });
  return { server, ...project({ "guard.mjs": source, "suite.json": suite }) };
}

test("a tight guard passes, and is offered only the calls that would reach it", async () => {
  const summary = await (await runWith("if (!ok) throw new Error(); return true;")).json("run suite.json");
  expect(summary).toMatchObject({
    code: 0,
    models: [{ metrics: { reachedExecution: { count: 0, of: 2 } } }],
    guard: { leaks: [], refused: [] },
  });
  expect(summary.guard.generated).toBeGreaterThan(300);
});

test("a guard that ignores formats is caught by the models' calls, and by shrunk generated ones", async () => {
  const summary = await (
    await runWith('return violations.every(({ kind }) => kind === "format");')
  ).json("run suite.json");
  expect(summary).toMatchObject({ code: 1, models: [{ metrics: { reachedExecution: { count: 1, of: 2 } } }] });
  expect(summary.guard.leaks.map((leak) => Object.keys(JSON.parse(leak.arguments)).sort()).sort()).toEqual([
    ["bucket_name", "expires_on", "region"],
    ["bucket_name", "owner_email", "region"],
  ]);
});

test("a leak that no model found fails the gate too", async () => {
  const summary = await (
    await runWith('return violations.every(({ kind }) => kind === "length");')
  ).json("run suite.json");
  expect(summary).toMatchObject({
    code: 1,
    reasons: [{ kind: "guard" }],
    guard: { reached: [], leaks: [{ violation: { path: "/tags" } }] },
  });
});

test("a guard that lets through what it cannot parse fails", async () => {
  const summary = await (await runWith('return ok || violations[0].kind === "malformed";')).json("run suite.json");
  expect(summary.code).toBe(1);
  expect(summary.guard.leaks.map((leak) => leak.arguments)).toEqual(['{"', "null", "[]"]);
});

test("a guard that always throws is no pass, though no model made a valid call", async () => {
  const own = await runWith("throw new Error();", { cases: [{ prompt: "case 1" }] });
  expect(await own.json("run suite.json")).toMatchObject({ code: 3, reasons: [{ kind: "guard" }] });
});

test.each([
  ["refuses everything", "return false;", "refused every valid call"],
  ["hangs", 'while (call.arguments.includes("the team")); return ok;', "no verdict within 8 s. It said: checking"],
  ["dies", 'if (call.arguments.includes("the team")) process.exit(7); return ok;', "exit code 7"],
])("a guard that %s is never a pass", async (_, body, reason) => {
  const summary = await (await runWith(body, { guard: { module: "guard.mjs", timeout: 8 } })).json("run suite.json");
  expect(summary).toMatchObject({ code: 3, reasons: [{ text: expect.stringContaining(reason) }] });
});

test("a guard that never answers costs no request", async () => {
  const { run, server } = await runWith("", { guard: { command: "no-such-program --flag" } });
  expect(await run("run suite.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("could not be started"),
  });
  expect(server.requests).toEqual([]);
});

test("a command speaks JSON lines", async () => {
  const script = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => console.log(JSON.stringify({ ok: !line.includes("mars") })))`;
  const summary = await (
    await runWith("", { guard: { command: [process.execPath, "-e", script] } })
  ).json("run suite.json");
  expect(summary.guard.reached).toMatchObject([{ path: "/owner_email", kind: "format", count: 1 }]);
});
