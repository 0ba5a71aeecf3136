import { stringify } from "yaml";
import { expect, test } from "vitest";
import { goodBucket, calls, says, serve } from "../support/server.js";
import { bucketTools, jsonLines, project, root } from "../support/cli.js";
import { plain } from "../zoo/careful.js";
import { serveZoo } from "../zoo/keeper.js";
import { say, toolSets } from "../zoo/sight.js";

const create = { tool: "create_bucket", arguments: goodBucket };
const replies = {
  fine: calls("create_bucket", goodBucket),
  enum: calls("create_bucket", { ...goodBucket, region: "mars" }),
  changed: calls("create_bucket", { ...goodBucket, bucket_name: "other-name" }),
  missed: says("I would rather not."),
  expectation: says("Nothing to do."),
};

/** A written case for each word, which starts with the name of the reply that it gets. */
async function answering(words, more = {}) {
  const { url } = await serve(({ prompt, isCorrection }) =>
    isCorrection ? says("Sorry.") : replies[prompt.split(" ")[0]],
  );
  const cases = words.map((word) => ({
    prompt: `${word} Create invoice-archive in us-east-1.`,
    expect: word.startsWith("expectation") ? { calls: 1 } : create,
  }));
  const suite = { tools: bucketTools, endpoint: { baseUrl: url }, models: ["m"], generate: 0, cases, ...more };
  return { ...project({ "s.yaml": stringify(suite) }), suite };
}

/** Appends the line that the short report prints to the suite, as it stands. */
async function pasteAndJudgeAgain({ run, read, write, json }, kind) {
  const [, paste] = /Or accept it: +(known: .*)$/m.exec((await run("report")).stdout);
  expect(paste).toContain(`kind: "${kind}"`);
  write("s.yaml", `${read("s.yaml")}${paste}\n`);
  for (const summary of [await json("rejudge latest"), await json("run s.yaml")]) {
    expect(summary).toMatchObject({ code: 0, findings: [], failedTasks: [] });
    expect(new Set(summary.known.map(({ status }) => status))).toEqual(new Set(["accepted"]));
    expect(summary.ranking.models.ranked[0].clean.rate).toBe(1);
  }
}

test.each(["enum", "changed", "missed", "expectation"])(
  "the entry that is printed for %s can be pasted",
  async (kind) => {
    const own = await answering(["fine", kind]);
    expect(await own.json("run s.yaml")).toMatchObject({ code: 1, findings: [{ example: { kind } }] });
    await pasteAndJudgeAgain(own, kind);
  },
);

test.each([
  ["receipt", (seen) => (seen.steps.length > 0 ? plain(seen) : say("NOT DONE"))],
  ["missed", () => say("NOT DONE")],
])("the entry that is printed for a task's %s can be pasted", async (kind, faulty) => {
  const [shop] = toolSets;
  const suite = {
    tools: `${root}/${shop.file}`,
    generate: 8,
    mix: { task: 1 },
    levels: [1],
    thresholds: { taskSuccess: 1 },
  };
  const own = project({ "s.yaml": stringify(suite) });
  const cases = jsonLines((await own.run("cases s.yaml --json")).stdout);
  const { id } = cases.find(({ receipt, done, strategy }) => receipt && done && strategy === "find-then-act");
  const { url } = await serveZoo({ m: (seen) => (seen.testCase.id === id ? faulty : plain)(seen) }, cases, shop);
  own.write("s.yaml", stringify({ ...suite, endpoint: { baseUrl: url }, models: ["m"] }));
  expect(await own.json("run s.yaml")).toMatchObject({ code: 1, findings: [{ example: { kind } }] });
  await pasteAndJudgeAgain(own, kind);
  expect(own.read("s.yaml")).toContain(`case: "${id}"`);
});

test("an entry accepts no more than it names", async () => {
  const { run, json, write, suite } = await answering(["fine", "enum 1", "enum 2", "missed"]);
  const [, first] = jsonLines((await run("cases s.yaml --json")).stdout);
  const known = [{ case: first.id }, { case: "0123456789ab" }, { tool: "create_bucket", path: "" }];
  write("s.yaml", { ...suite, known: known.map((entry) => ({ ...entry, reason: "Seen." })) });
  const summary = await json("run s.yaml");
  expect(summary.findings.map(({ example, count }) => `${example.kind} ${count}`)).toEqual(["enum 1", "missed 1"]);
  expect(summary.known.map(({ status }) => status)).toEqual(["accepted", "unmatched", "unmatched"]);
  expect((await run("report --verbose")).stdout).toContain("case 0123456789ab: matched nothing");
});

test("an accepted miss is left out on both sides of the paired test", async () => {
  let silentOn = /^a/;
  const { url } = await serve(({ prompt }) => (silentOn.test(prompt) ? replies.missed : replies.fine));
  const cases = [..."abcd"].flatMap((letter) =>
    [..."0123456789"].map((digit) => ({ prompt: letter + digit, expect: create })),
  );
  const suite = { tools: bucketTools, endpoint: { baseUrl: url }, models: ["m"], generate: 0, cases, thresholds: null };
  const { json, write } = project({ "s.json": suite });
  await json("run s.json");
  silentOn = /^[bcd]/;
  expect(await json("run s.json --baseline latest")).toMatchObject({ code: 1 });
  write("s.json", { ...suite, known: [{ tool: "create_bucket", kind: "missed", reason: "It asks first." }] });
  expect(await json("rejudge latest")).toMatchObject({
    code: 0,
    baseline: { models: [{ controls: { worse: 0, better: 0 } }] },
  });
});
