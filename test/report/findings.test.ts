import { expect, test } from "vitest";
import { parse } from "yaml";
import { causesOf } from "../../src/core/metrics/findings/causes.js";
import { metricOf, sampleToShow } from "../../src/core/stats/interval.js";
import { runSuite } from "../../dist/index.js";
import { differenceOf } from "../../src/report/conversation/difference.js";
import { bucketTools, caseNumber, project, writtenSuite } from "../support/cli.js";
import { calls, goodBucket, says, serve } from "../support/server.js";
import { morningAfter } from "./morning.js";
import { entriesIn, textOf } from "./packs.js";

test.each([
  ["one parameter's faults of every kind", ["a /x enum 1", "a /x type 1", "a /y type 1"], ["a /x 2", "a /y 1"]],
  ["one fault across many tools", ["a /x type 1", "b /y type 1", "c /z type 1"], ["null null 3"]],
  ["but not across two", ["a /x type 1", "b /y type 1"], ["a /x 1", "b /y 1"]],
  [
    "nor with a place that has most of it",
    ["a /x type 9", "b /y type 1", "c /z type 1", "d /z type 1"],
    ["null null 3", "a /x 1"],
  ],
  ["surplus keys, whatever their names", ["a /p unknown-property 1", "a /q unknown-property 1"], ["a  2"]],
])("a cause is %s", (_, written, expected) => {
  const parts = written
    .map((line) => line.split(" "))
    .map(([tool, path, kind, count]) => ({ tool, path, kind, count: Number(count), harm: "invalid" }));
  expect(causesOf(parts).map(({ tool, path, parts: own }) => `${tool} ${path} ${own.length}`)).toEqual(expected);
});

test("findings are ranked by harm before count, and the known entry that each offers accepts it", async () => {
  const replies = [
    ...Array(3).fill(says("Which account?")),
    ...Array(2).fill(calls("create_bucket", { ...goodBucket, region: "mars", retention_days: "long" })),
    calls("create_bucket", { ...goodBucket, bucket_name: "another-one" }),
  ];
  const server = await serve((request) => (request.isCorrection ? says("Sorry.") : replies[caseNumber(request)]));
  const cases = replies.map((_, index) => ({
    prompt: `case ${index}${" please".repeat(9 - index)}`,
    expect: { tool: "create_bucket", arguments: { bucket_name: goodBucket.bucket_name } },
  }));
  const suite = writtenSuite(server.url, 0, { tools: bucketTools, cases });
  const { findings } = await runSuite(suite);
  expect(findings.map(({ harm, path, count, example }) => [harm, path, count, caseNumber(example)])).toEqual([
    ["acts", "/bucket_name", 1, 5],
    ["invalid", "/region", 2, 4],
    ["invalid", "/retention_days", 2, 4],
    ["undone", "", 3, 2],
  ]);
  expect(findings[3].example).toMatchObject({ kind: "missed", arguments: "Which account?" });
  expect(findings[1].next.map(({ kind }) => kind)).toEqual(["strict", "guard", "known"]);

  const known = findings.flatMap(({ next }) => next.flatMap(({ paste }) => (paste ? parse(paste).known : [])));
  const after = await runSuite({ ...suite, known });
  expect(after.findings).toEqual([]);
});

test("the terminal says in 60 lines what happened, what is new and what to do, and Markdown keeps that order", async () => {
  const { stdout, summary, read, run } = await morningAfter();
  expect(stdout.split("\n").length).toBeLessThanOrEqual(60);
  const order =
    /steady[^]*drifting got worse: invalid replies 0% → \d+[^]*settings changed[^]*1\. [^]*5\. [^]*Verdict: fail[^]*miscall show/;
  expect(stdout).toMatch(order);
  expect(read("r.md").replaceAll("\\", "").split("<details>")[0]).toMatch(order);

  const [altered] = summary.findings;
  expect(altered).toMatchObject({
    harm: "acts",
    newCount: 0,
    provokedBy: [{ what: "the hard case exact-text (tabs)" }],
  });
  expect(summary.findings[1].newCount).toBe(summary.findings[1].count);
  expect(summary.findings[1].next).toContainEqual({ kind: "model", text: "steady never did this, and ranks first." });
  expect((await run("report --verbose")).stdout).toContain(`${summary.findings.length}. `);
  expect((await run(`show ${altered.example.trial}`)).stdout).toMatch(
    /^system\n {4}You work\n {4}in a shop.\n\nuser\n[^]*✗ altered at [^]*\[-⇥+-\]\{\+·+\+\}[^]*miscall replay/m,
  );
});

test("twenty models that fail in many ways still take no more than 60 lines", async () => {
  const server = await serve((request) => calls(`tool_${caseNumber(request)}`, {}, { model: `${request.model}-2028` }));
  const models = Array.from({ length: 20 }, (_, index) => `m${index}`);
  const { run } = project({ "suite.json": writtenSuite(server.url, 2, { models }) });
  const { stdout } = await run("run suite.json");
  expect(stdout.split("\n").length).toBeLessThanOrEqual(60);
  expect(stdout).toMatch(/and \d+ more[^]*Verdict: fail/);
});

test("a model that could not be judged is not shown as holding the gate", async () => {
  const server = await serve(({ model }) => (model === "m" ? calls("create_bucket", goodBucket) : says("No.")));
  const { run } = project({ "suite.json": writtenSuite(server.url, 2, { models: ["m", "silent"] }) });
  expect((await run("run suite.json")).stdout).toMatch(/m +holds.*\n +silent +undecided/);
});

test("the known entry for a fault of a whole call accepts none at a parameter", async () => {
  const server = await serve(() => calls("create_bucket", goodBucket));
  const rules = [
    { tool: "create_bucket", after: "list_buckets", matches: { properties: { region: { const: "us-west-2" } } } },
  ];
  const suite = writtenSuite(server.url, 1, { tools: bucketTools, rules });
  const { next } = (await runSuite(suite)).findings.find(({ path }) => path === "");
  const { findings } = await runSuite({ ...suite, ...parse(next.at(-1).paste) });
  expect(findings.map(({ path }) => path)).toEqual(["/region"]);
});

test("with no baseline, a run is set against the same model's run before, and against no other model's", async () => {
  let region = "us-east-1";
  const server = await serve(({ isCorrection }) =>
    isCorrection ? says("No.") : calls("create_bucket", { ...goodBucket, region }),
  );
  const { run } = project({ "suite.json": writtenSuite(server.url, 20) });
  await run("run suite.json");
  region = "mars";
  expect((await run("run suite.json --model other")).stdout).toMatch(
    /New since the run before\n.*m was judged last time.*\n.*other is new.*\n\n/,
  );
  expect((await run("run suite.json")).stdout).toContain("m got worse: passRate 100% → 0%");
});

test("two like runs behind a gateway bring no news, and other settings do", async () => {
  const server = await serve((request) => {
    const [model, region] = caseNumber(request) % 2 ? ["good", "us-east-1"] : ["bad", "mars"];
    return request.isCorrection ? says("No.") : calls("create_bucket", { ...goodBucket, region }, { model });
  });
  const { run, write } = project({ "suite.json": writtenSuite(server.url, 30) });
  await run("run suite.json");
  expect((await run("run suite.json")).stdout).toContain("No rate moved clearly");
  write("suite.json", writtenSuite(server.url, 30, { system: "Be brief." }));
  expect((await run("run suite.json")).stdout).toContain("The cases or the settings changed");
});

test("where the database lacks the baseline's run, a flipped case says so", async () => {
  let region = "us-east-1";
  const server = await serve(({ isCorrection }) =>
    isCorrection ? says("No.") : calls("create_bucket", { ...goodBucket, region }),
  );
  const { run, read } = project({ "suite.json": writtenSuite(server.url, 1) });
  await run("run suite.json");
  await run("baseline --out baseline.json");
  region = "mars";
  for (const db of ["results/miscall.db", "other.db"])
    await run(`run suite.json --baseline baseline.json --db ${db} --out ${db}.html`);
  const [[here], [elsewhere]] = ["results/miscall.db.html", "other.db.html"].map((file) => entriesIn(read(file)));
  expect(textOf(here.baseline.replies[0].pieces)).toContain("us-east-1");
  expect(elsewhere.baseline).toMatchObject({ replies: [], absence: expect.stringContaining("does not have the run") });
});

test("a difference shows what cannot be seen", () => {
  expect(differenceOf("a\u00a0b\u200b é", "a b\u200b é")).toEqual([
    ["a"],
    ["⟨U+00A0⟩", "del"],
    ["·", "ins"],
    ["b⟨U+200B⟩ é"],
  ]);
});

test.each([0, 0.05, 0.15, 0.19])(
  "at a share of %d faults, the sample that is named is the least that shows a limit",
  (share) => {
    const highAt = (of) => metricOf({ count: share * of, of, units: of }).high;
    const needed = sampleToShow(0.2, share);
    expect([highAt(needed - 1) > 0.2, highAt(needed) <= 0.2]).toEqual([true, true]);
  },
);
