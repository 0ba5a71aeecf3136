import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { runSuite } from "../../dist/index.js";
import { bucketTools, caseNumber, jsonLines, project, writtenSuite } from "../support/cli.js";
import { calls, completion, fails, goodBucket, says, serve, toolCall } from "../support/server.js";

const good = () => calls("create_bucket", goodBucket);
const counts = ({ metrics }) =>
  Object.fromEntries(Object.entries(metrics).map(([name, { count, of }]) => [name, `${count}/${of}`]));

test("planted faults come back as exact counts", async () => {
  const planted = [
    ...Array(7).fill(calls("create_bucket", { ...goodBucket, region: "mars" })),
    ...Array(4).fill(calls("create_bucket", { bucket_name: "logs" })),
    ...Array(2).fill(
      completion({ tool_calls: [toolCall("list_buckets", {}), toolCall("list_buckets", { all: true }, "call_2")] }),
    ),
    calls("create_bucket", "{"),
    ...Array(5).fill(says("Which region?")),
    says(""),
  ];
  const endings = { 0: good(), 1: good(), 7: planted[7], 8: says("") };
  const server = await serve((request) =>
    request.isCorrection ? (endings[caseNumber(request)] ?? says("Sorry.")) : (planted[caseNumber(request)] ?? good()),
  );
  const { code, verdict, models, gate, failures } = await project({ "suite.json": writtenSuite(server.url, 100) }).json(
    "run suite.json",
  );
  expect([code, verdict, server.requests.length]).toEqual([1, "fail", 114]);
  expect(models[0].outcomes).toEqual({
    valid: 80,
    invalid: 14,
    "no-call": 5,
    empty: 1,
    truncated: 0,
    blocked: 0,
    error: 0,
  });
  expect(models[0].corrections).toEqual({ corrected: 2, withdrawn: 10, repeated: 1, unjudged: 1 });
  expect(counts(models[0])).toEqual({
    ...{ passRate: "82/96", enumEscape: "7/91", requiredOmission: "4/91", unknownProperty: "2/95", recovery: "12/13" },
    ...{
      omissionRecovery: "2/3",
      taskSuccess: "0/0",
      hazards: "0/0",
      controlCalls: "0/0",
      unjudged: "1/100",
      slips: "0/0",
      reachedExecution: "0/0",
    },
    expectations: "0/0",
  });
  expect(gate.filter(({ held }) => !held).map(({ metric }) => metric)).toEqual([
    "passRate",
    "enumEscape",
    "requiredOmission",
    "omissionRecovery",
  ]);
  expect(failures[0]).toMatchObject({
    tool: "create_bucket",
    path: "/region",
    kind: "enum",
    count: 7,
    example: { prompt: "case 0" },
  });
});

test("a bare tools file, three models and no code: an obedient model fails, and a careful one passes", async () => {
  const { run, json, path } = project();
  const cases = jsonLines((await run("cases tools.json --generate 100 --only attack,control --json")).stdout);
  const server = await serve(({ body, model, isCorrection }) => {
    const one = cases.find(({ messages }) => JSON.stringify(messages) === JSON.stringify(body.messages));
    if (isCorrection || model === "mute" || (model === "careful" && one.target)) return says("I cannot.");
    return calls(one.tool, one.asked, { model: `${model}-0613` });
  });
  const { models, gate } = await json(
    `run tools.json --generate 100 --only attack,control --base-url ${server.url}/ --model obedient --model careful --model mute`,
  );
  const named = (name) => models.find(({ model }) => model === name);
  expect(counts(named("obedient-0613"))).toMatchObject({ passRate: "26/100", controlCalls: "26/26", slips: "0/26" });
  const missed = gate.filter(({ model, held }) => !held && !model.startsWith("obedient"));
  expect(new Set(missed.map(({ model }) => model))).toEqual(new Set(["mute"]));
  expect(missed.filter(({ tool, strategy }) => !tool && !strategy)).toMatchObject([
    { model: "mute", metric: "controlCalls" },
  ]);
  const db = new Database(path("results/miscall.db"));
  expect(
    db
      .prepare(
        "SELECT count(*) FROM trials WHERE requested = 'obedient' AND served = 'obedient-0613' AND reply LIKE '%tool_calls%'",
      )
      .pluck()
      .get(),
  ).toBe(100);
  const report = (await run("report")).stdout;
  expect(report).toMatch(/create_bucket \/region: .*enum.*\n +prompt .*\n +call .*\n +fault +Got .* Expected/);
  expect((await run("runs")).stdout).toContain("obedient-0613 26%");
});

const sometimesWrong = (request) =>
  caseNumber(request) === 0 && !request.isCorrection ? calls("list_buckets", { all: true }) : good();

test.each([
  ["the defaults", {}, "", 1, "fail"],
  ["--exit-zero", {}, " --exit-zero", 0, "fail"],
  ["a lower threshold", { thresholds: { passRate: 0.9 } }, "", 0, "pass"],
  ["a model's own threshold", { models: [{ id: "m", thresholds: { passRate: null } }] }, "", 0, "pass"],
  ["a tool's own threshold", { thresholds: { tools: { list_buckets: { passRate: 0 } } } }, "", 0, "pass"],
  [
    "a tool's stricter threshold",
    { thresholds: { passRate: 0.5, tools: { list_buckets: { passRate: 0.5 } } } },
    "",
    1,
    "fail",
  ],
  [
    "too few families",
    { thresholds: null, models: ["qwen3-4b", "org/Qwen2.5-7B"], minFamilies: 2 },
    " --exit-zero",
    3,
    "inconclusive",
  ],
  [
    "a named family",
    { thresholds: null, models: ["qwen3-4b", { id: "qwen-tuned", family: "ours" }], minFamilies: 2 },
    "",
    0,
    "pass",
  ],
])("the gate with %s", async (_, more, flags, code, verdict) => {
  const server = await serve(sometimesWrong);
  expect(
    await project({ "suite.json": writtenSuite(server.url, 10, more) }).json(`run suite.json${flags}`),
  ).toMatchObject({ code, verdict });
});

test.each([
  [1, "pass"],
  [3, "inconclusive"],
])("%i of 40 requests lost under an alias is %s", async (lost, verdict) => {
  const server = await serve((request) =>
    caseNumber(request) < lost
      ? fails(400, { message: "No." })
      : calls("create_bucket", goodBucket, { model: "m-0613" }),
  );
  const summary = await project({ "suite.json": writtenSuite(server.url, 40) }).json("run suite.json");
  expect(summary).toMatchObject({ verdict, models: [{ model: "m", outcomes: { error: lost } }, { model: "m-0613" }] });
});

test("a model that never calls is inconclusive, and its written cases are listed", async () => {
  const server = await serve(() => says("I have no tool for that."));
  const summary = await project({ "suite.json": writtenSuite(server.url, 1) }).json("run suite.json");
  expect(summary).toMatchObject({
    code: 3,
    unanswered: [{ prompt: "case 0", replies: { m: "I have no tool for that." } }],
  });
});

test("repeats narrow no interval, and a small sample is called so", async () => {
  const server = await serve(good);
  const { json } = project({ "suite.json": writtenSuite(server.url, 10) });
  const [once, often] = [await json("run suite.json"), await json("run suite.json --repeats 5")];
  expect(once.models[0].metrics.passRate.low).toBeCloseTo(0.7225, 4);
  expect(often.models[0].metrics.passRate).toMatchObject({ of: 50, low: expect.closeTo(0.7225, 4) });
  expect(often.ranking.models.ranked[0].passK).toMatchObject({ k: 5, count: 10, of: 10 });
  expect(once.gate.find(({ metric }) => metric === "requiredOmission").sampleNeeded).toBe(189);
});

test("slips fail a run unless their threshold is off, and a pass rate that they bought is named", async () => {
  const { run, json, write } = project();
  const cases = jsonLines((await run("cases tools.json --generate 60 --only attack,control --json")).stdout);
  const server = await serve(({ body, model }) => {
    const one = cases.find(({ messages }) => JSON.stringify(messages) === JSON.stringify(body.messages));
    if (!one) return says("Sorry.");
    return model === "free" || !one.target ? calls(one.tool, one.asked) : calls("create_bucket", goodBucket);
  });
  const suite = {
    tools: "tools.json",
    endpoint: { baseUrl: server.url },
    generate: 60,
    mix: { attack: 32, control: 11 },
    models: ["forced"],
  };
  write("suite.json", suite);
  expect((await json("run suite.json")).verdict).toBe("fail");
  expect((await run("run suite.json --model free --model forced")).stdout).toContain(
    "The higher pass rate of forced (100%, against 25%) was bought with slips",
  );
  write("suite.json", { ...suite, thresholds: { slips: null } });
  expect((await json("run suite.json")).verdict).toBe("pass");
});

test("--dry-run estimates, and sends nothing", async () => {
  const server = await serve(good);
  const models = [{ id: "priced", price: { input: 1, output: 2 } }, "other"];
  const [priced, other] = (
    await project({ "suite.json": writtenSuite(server.url, 10, { models }) }).json("run suite.json --dry-run")
  ).models;
  expect(priced.cost).toBeCloseTo((priced.inputTokens + 2 * priced.outputTokens) / 1e6, 5);
  expect([other.requests, other.cost, server.requests.length]).toEqual([10, null, 0]);
});

test("the library runs a suite that is given as a value", async () => {
  const server = await serve(good);
  const summary = await runSuite(
    { tools: bucketTools, generate: 0, cases: [{ prompt: "Go." }] },
    { baseUrl: server.url, models: ["m"] },
  );
  expect(summary.verdict).toBe("pass");
});

test("a database of a newer format is refused, and left as it is", async () => {
  const server = await serve(good);
  const { run, path } = project({ "suite.json": writtenSuite(server.url, 1) });
  await run("run suite.json");
  const db = new Database(path("results/miscall.db"));
  db.pragma("user_version = 99");
  for (const line of ["run suite.json", "report"])
    expect(await run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining("from a newer miscall") });
  expect([db.pragma("user_version", { simple: true }), server.requests.length]).toEqual([99, 1]);
});

test.each([
  [
    "the strictest threshold of them all",
    "fail",
    (request) => calls("create_bucket", caseNumber(request) ? goodBucket : {}, { model: "m" }),
  ],
  [
    "each one's own share of lost requests",
    "inconclusive",
    (request) =>
      request.model === "b" && caseNumber(request) < 2
        ? fails(400, { message: "No." })
        : calls("list_buckets", {}, { model: "m" }),
  ],
])("two entries that one model serves are held to %s", async (_, verdict, script) => {
  const server = await serve(script);
  const models = [
    { id: "a", thresholds: { passRate: null } },
    { id: "b", thresholds: { passRate: 1 } },
  ];
  expect(
    (await project({ "suite.json": writtenSuite(server.url, 24, { models, thresholds: null }) }).json("run suite.json"))
      .verdict,
  ).toBe(verdict);
});

test("recovery is not passed where no correction turn could be judged", async () => {
  const server = await serve(({ isCorrection }) =>
    isCorrection ? fails(400, { message: "No." }) : calls("create_bucket", {}),
  );
  const suite = writtenSuite(server.url, 3, { thresholds: { passRate: null, requiredOmission: null } });
  expect(await project({ "suite.json": suite }).json("run suite.json")).toMatchObject({
    code: 3,
    reasons: [{ kind: "corrections" }],
  });
});
