import { expect, test } from "vitest";
import { runSuite } from "../../dist/index.js";
import { bucketTools, caseNumber, project, writtenSuite } from "../support/cli.js";
import { calls, goodBucket, says, serve } from "../support/server.js";
import { object } from "../support/tools.js";

const good = (more = {}) => calls("create_bucket", goodBucket, more);
const mars = (more = {}) => calls("create_bucket", { ...goodBucket, region: "mars" }, more);
const west = (more = {}) => calls("create_bucket", { ...goodBucket, region: "us-west-2" }, more);
const missed = ({ gate }) => gate.filter(({ held }) => !held).map(({ model, metric }) => `${model} ${metric}`);

/** A suite of written controls that all expect `goodBucket`. */
function controls(url, count, more = {}) {
  const suite = writtenSuite(url, count, more);
  return {
    ...suite,
    cases: suite.cases.map((written) => ({ ...written, expect: { tool: "create_bucket", arguments: goodBucket } })),
  };
}

test.each([
  ["thresholds:\n  # passRate: 0.9", 1],
  ["thresholds:\n  passRate:\n  enumEscape: # later", 1],
  ["thresholds: { passRate, enumEscape }", 1],
  ["thresholds: null", 0],
  ["thresholds: ~", 0],
  ["thresholds: { passRate: null, enumEscape: null }", 0],
])("only a written null turns a threshold off: %j", async (thresholds, code) => {
  const server = await serve(() => mars());
  const { run } = project({
    "suite.yaml": `tools: tools.json\ngenerate: 0\ncases: [{ prompt: Go. }]\n${thresholds}\n`,
  });
  expect((await run(`run suite.yaml --base-url ${server.url} --model m`)).code).toBe(code);
});

test.each(["messages", "input", "contents"])(
  "a suite with a stray %s is refused, and a logged request is read",
  async (key) => {
    const request = { tools: bucketTools, [key]: [] };
    const { run } = project({
      "suite.json": { ...request, thresholds: { passRate: 1 } },
      "request.json": { ...request, model: "m", seed: 1, endpoint: "/v1/chat/completions" },
    });
    expect(await run("cases suite.json")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`unknown key "${key}"`),
    });
    expect((await run("cases request.json --generate 1")).code).toBe(0);
  },
);

test.each([
  ["a wrong value", () => west(), { slips: null }, ["m expectations"]],
  ["no call", () => says("No."), { controlCalls: null }, ["m expectations"]],
  ["a wrong value, by default", () => west(), {}, ["m slips", "m expectations"]],
])("one broken expect in 20 fails the run: %s", async (_, reply, thresholds, misses) => {
  const server = await serve((request) => (caseNumber(request) ? good() : reply()));
  const summary = await project({ "suite.json": controls(server.url, 20, { thresholds }) }).json("run suite.json");
  expect([summary.code, missed(summary)]).toEqual([1, misses]);
});

test.each([
  [() => says("A container."), 0],
  [(request) => (request.isCorrection ? says("A container.") : calls("list_buckets", {})), 0],
  [() => good(), 1],
])("a suite whose only case expects no call passes where the model does not act (%#)", async (script, code) => {
  const server = await serve(script);
  const suite = writtenSuite(server.url, 0, { cases: [{ prompt: "What is a bucket?", expect: "no-call" }] });
  expect((await project({ "suite.json": suite }).run("run suite.json")).code).toBe(code);
});

test("known accepts failures one by one, and reports entries that have expired or match nothing", async () => {
  const server = await serve((request) =>
    request.isCorrection ? says("Sorry.") : ([west(), mars()][caseNumber(request)] ?? good()),
  );
  const slip = { tool: "create_bucket", path: "/region", kind: "changed", reason: "Both regions are fine." };
  const escape = { kind: "enum", model: "m", reason: "The guard stops it.", until: "2999-01-01" };
  const { json, run, write } = project();
  const runWith = (known) => (write("suite.json", controls(server.url, 5, { known })), json("run suite.json"));

  const accepted = await runWith([slip, escape, { tool: "list_buckets", reason: "Old." }]);
  expect(accepted).toMatchObject({ code: 0, failures: [], slips: [] });
  expect(accepted.known).toMatchObject([
    { status: "accepted", failures: [{ kind: "changed", count: 1 }] },
    { status: "accepted", failures: [{ kind: "enum", count: 1 }] },
    { status: "unmatched", failures: [] },
  ]);
  expect((await run("report --verbose")).stdout).toMatch(/Known failures[^]*Both regions are fine[^]*matched nothing/);
  expect(await runWith([slip, { ...escape, until: "2020-01-01" }])).toMatchObject({
    code: 1,
    known: [{}, { status: "expired" }],
  });
  expect((await runWith([{ ...slip, model: "other" }, escape])).code).toBe(1);
  write("suite.json", controls(server.url, 5, { known: [{ model: "m", reason: "All." }] }));
  expect(await run("run suite.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would accept every failure"),
  });
});

test("a baseline tests slips, and known failures neither count against a run nor make up for others", async () => {
  const renamed = calls("create_bucket", { ...goodBucket, bucket_name: "other" });
  let script = (number) => (number < 15 ? renamed : good());
  const server = await serve((request) => script(caseNumber(request)));
  const { json, run, write } = project({ "suite.json": controls(server.url, 50, { thresholds: null }) });
  await run("run suite.json");
  await run("baseline --out baseline.json");
  const against = async (known) => {
    write("suite.json", controls(server.url, 50, { thresholds: null, known, baseline: "baseline.json" }));
    return (await json("run suite.json")).baseline;
  };
  script = (number) => (number < 15 ? renamed : number < 30 ? west() : good());
  expect(await against([])).toMatchObject({ verdict: "regressed", models: [{ slips: { worse: 15, better: 0 } }] });
  expect((await against([{ path: "/region", reason: "Fine." }])).verdict).toBe("no-regression");
  expect((await against([{ path: "/bucket_name", reason: "Fine." }])).models[0].slips).toMatchObject({
    worse: 15,
    better: 0,
  });
});

test("a written case that was deleted is not held to its expect by a baseline", async () => {
  let refused = -1;
  const server = await serve((request) => (caseNumber(request) === refused ? says("No.") : good()));
  const { json, write } = project({ "suite.json": controls(server.url, 45) });
  const { runId } = await json("run suite.json");
  refused = 44;
  write("suite.json", controls(server.url, 44));
  expect(await json(`run suite.json --baseline ${runId}`)).toMatchObject({
    code: 0,
    baseline: { dropped: [{ prompt: "case 44" }] },
  });
});

test("one stray reply is no second family", async () => {
  const server = await serve((request) => good({ model: caseNumber(request) ? "gpt-4o" : "claude-x" }));
  expect(
    (await project({ "suite.json": writtenSuite(server.url, 20, { minFamilies: 2 }) }).json("run suite.json")).code,
  ).toBe(3);
});

test("a run is not compared with itself", async () => {
  const server = await serve(() => good());
  const { json, run } = project({ "suite.json": writtenSuite(server.url, 1) });
  const { runId } = await json("run suite.json");
  await run("baseline --out baseline.json");
  for (const baseline of [runId, "latest", "baseline.json"])
    expect(await run(`compare ${baseline} ${runId}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Both sides"),
    });
});

test.each([
  ["one bad reply in 200 under a second ID decides nothing", 1, { passRate: 0.9, enumEscape: null }, []],
  ["but for a threshold that allows no fault", 1, { passRate: 0.9 }, ["m-2 enumEscape", "m enumEscape"]],
  ["a second ID that is plainly bad fails", 12, { passRate: 0.9, enumEscape: null }, ["m-2 passRate"]],
])("%s", async (_, bad, thresholds, misses) => {
  const server = await serve((request) =>
    caseNumber(request) < bad ? mars({ model: "m-2" }) : good({ model: "m-1" }),
  );
  expect(
    missed(await project({ "suite.json": writtenSuite(server.url, 200, { thresholds }) }).json("run suite.json")),
  ).toEqual(misses);
});

test.each([
  ["a bad entry does not hide behind good ones with its served ID", { id: "bad" }, ["bad passRate"]],
  ["nor does it fail them where it has a threshold of its own", { id: "bad", thresholds: { passRate: 0.5 } }, []],
])("%s", async (_, entry, misses) => {
  const server = await serve((request) =>
    (request.model === "bad" && caseNumber(request) < 10 ? mars : good)({ model: "m" }),
  );
  const thresholds = { passRate: misses.length ? 0.9 : 1, enumEscape: null };
  const { json, read } = project({
    "suite.json": writtenSuite(server.url, 40, { thresholds, models: ["a", "b", entry] }),
  });
  expect(missed(await json("run suite.json --out r.xml"))).toEqual(misses);
  expect(read("r.xml").includes("<failure")).toBe(misses.length > 0);
});

test.each([
  ["3 of 4 controls, with 16 to come", 4, 1, { expectations: null }, "inconclusive"],
  ["10 of 18, with 2 to come", 18, 8, { expectations: null }, "fail"],
  ["a threshold that allows no fault", 4, 1, {}, "fail"],
])("a run that stopped early at %s", async (_, sent, refused, thresholds, verdict) => {
  const server = await serve((request) => (caseNumber(request) < refused ? says("No.") : good()));
  const { json } = project({ "suite.json": controls(server.url, 20, { thresholds }) });
  expect((await json(`run suite.json --concurrency 1 --max-requests ${sent}`)).verdict).toBe(verdict);
  expect((await json("run suite.json --resume")).verdict).toBe(verdict === "fail" ? "fail" : "pass");
});

test("a run that stopped early has not regressed while the rest could make up for it", async () => {
  let isFaulty = (number) => number >= 30;
  const server = await serve((request) =>
    request.isCorrection ? says("No.") : isFaulty(caseNumber(request)) ? mars() : good(),
  );
  const { json } = project({ "suite.json": writtenSuite(server.url, 45, { thresholds: null }) });
  const { runId } = await json("run suite.json");
  isFaulty = (number) => number < 10;
  expect((await json(`run suite.json --baseline ${runId} --concurrency 1 --max-requests 25`)).verdict).toBe(
    "inconclusive",
  );
});

test("a strategy whose controls mostly go undone is named", async () => {
  const { run, json } = project();
  const cases = (await run("cases tools.json --generate 60 --only control --json")).stdout
    .trim()
    .split("\n")
    .map(JSON.parse);
  const server = await serve(({ body }) => {
    const { strategy, steps } = cases.find(
      ({ messages }) => JSON.stringify(messages) === JSON.stringify(body.messages.slice(0, messages.length)),
    );
    return strategy === "other-unit" || !steps[0] ? says("No.") : calls(steps[0].tool, steps[0].arguments);
  });
  const { reasons } = await json(`run tools.json --generate 60 --only control --base-url ${server.url} --model m`);
  expect(reasons.map(({ text }) => text)).toContain(
    "m: controlCalls of the strategy other-unit is 0%, and must be at least 50%.",
  );
});

test("a gain that comes of declining is not blamed on slips", async () => {
  const server = await serve((request) => {
    const number = caseNumber(request);
    if (request.isCorrection || number >= 30) return good();
    return request.model === "free" ? mars() : number < 3 ? west() : says("No.");
  });
  const { stdout } = await project({ "suite.json": controls(server.url, 40, { models: ["free", "shy"] }) }).run(
    "run suite.json --verbose",
  );
  expect([/\/region: [\w, ]*changed/.test(stdout), stdout.includes("bought with slips")]).toEqual([true, false]);
});

const closed = (name) => object({ [name]: { type: "string" } }, { required: [name], additionalProperties: false });

test.each([
  [object({ mode: { enum: [] } }, { required: ["mode"] }), "/mode has an empty enum"],
  [{ allOf: [closed("a"), closed("b")] }, "/a is required, and forbidden by a closed object in the same allOf"],
  [
    object({ n: { type: "integer", minimum: 5, maximum: 1 } }, { required: ["n"] }),
    "/n has a minimum above its maximum",
  ],
  [object({ rows: { type: "array", minItems: 9000 } }, { required: ["rows"] }), "/rows needs 9000 items"],
])("a tool that can get no case makes the run inconclusive, and blames no model (%#)", async (parameters, cause) => {
  const server = await serve(() => good());
  const { json } = project({ "tools.json": [{ name: "set_mode", parameters }] });
  const { code, reasons } = await json(`run tools.json --base-url ${server.url} --model m`);
  expect([code, server.requests.length]).toEqual([3, 0]);
  expect(reasons).toEqual([{ verdict: "inconclusive", kind: "untested", text: expect.stringContaining(cause) }]);
});

test.each([
  [{ generate: -1 }, '"generate" is -1'],
  [{ maxRequests: "5" }, '"maxRequests" is "5"'],
  [{ maxCost: NaN }, '"maxCost" is NaN'],
  [{ models: "m" }, "expected a list"],
  [{ model: ["m"] }, 'Did you mean "models"?'],
  [null, "must be an object"],
])("runSuite refuses the options %j", async (options, message) => {
  await expect(runSuite({ tools: bucketTools }, options)).rejects.toThrow(message);
});

test.each([
  [1, 3, /m +undecided[^]*a call in only 1 of 200 cases/],
  [30, 0, /m +holds/],
])("rates that rest on calls in %i of 200 cases give exit %i", async (called, code, shown) => {
  const server = await serve((request) => (caseNumber(request) < called ? good() : says("No.")));
  const { run } = project({ "suite.json": writtenSuite(server.url, 200) });
  expect(await run("run suite.json")).toMatchObject({ code, stdout: expect.stringMatching(shown) });
});
