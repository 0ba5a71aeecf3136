import { expect, test } from "vitest";
import { parse } from "yaml";
import { wordingsWith } from "../../src/io/suite/wordings.js";
import { project } from "../support/cli.js";
import { calls, goodBucket, says, serve } from "../support/server.js";

test("hunt finds a weakness, shrinks it, saves it, and later runs show it fixed or not", async () => {
  let isWeak = true;
  const server = await serve(({ prompt, isCorrection }) => {
    const region = /\b(mars|Oregon|Frankfurt|\w\w-(south|east)-1)\b/.exec(prompt.replaceAll("us-east-1", ""))?.[0];
    return isWeak && region && !isCorrection
      ? calls("create_bucket", { ...goodBucket, region })
      : says("Please say more.");
  });
  const own = project({
    "suite.json": {
      tools: "tools.json",
      endpoint: { baseUrl: server.url },
      models: ["m"],
      generate: 0,
      cases: [{ prompt: "Hello." }],
    },
  });
  const hunted = await own.json("hunt suite.json --only attack,control,hard --max-requests 150 --concurrency 1");
  expect(server.requests).toHaveLength(150);
  expect(hunted).toMatchObject({
    code: 1,
    failures: [{ path: "/region", kind: "enum", recurred: 2, tries: 2, flaky: false, offered: ["create_bucket"] }],
  });
  expect(hunted.failures[0].prompt).toMatch(/^Create a bucket with bucket name \S+ and region \S+\.$/);
  const heldOut = wordingsWith()
    .filter(({ split }) => split === "held-out")
    .flatMap(({ text }) => /^[A-Z][\w' ]{12}/.exec(text) ?? []);
  expect(server.requests.filter(({ prompt }) => heldOut.some((mark) => prompt.includes(mark)))).toEqual([]);
  expect(parse(own.read("suite.failures.yaml")).failures).toHaveLength(1);
  expect((await own.run("report")).stderr).toContain("holds no run");
  expect(await own.run(`baseline ${hunted.runId}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("has no rates"),
  });
  expect((await own.run(`report ${hunted.runId} --format jsonl`)).stdout.trim().split("\n")).toHaveLength(150);

  const replayed = await own.json(`replay ${hunted.failures[0].trial}`);
  expect(replayed).toMatchObject({ code: 1, outcome: "invalid", correction: "withdrawn" });
  const curl = await own.run(`replay ${hunted.failures[0].trial} --curl`);
  expect(JSON.parse(/<<'JSON'\n(.*)/.exec(curl.stdout)[1])).toEqual(server.firsts().at(-1).body);

  server.requests.length = 0;
  const still = await own.json("run suite.json --concurrency 1");
  expect(server.requests[0].prompt).toBe(hunted.failures[0].prompt);
  expect(still).toMatchObject({
    saved: [{ status: "still-failing" }],
    models: [{ outcomes: { invalid: 0, "no-call": 1 } }],
  });
  isWeak = false;
  expect((await own.json("run suite.json")).saved).toMatchObject([{ status: "fixed" }]);
});

test("a failure that does not come back is flaky", async () => {
  const server = await serve(({ index }) => (index === 3 ? calls("create_bucket", "{") : says("No.")));
  const { json } = project();
  const flags = `tools.json --base-url ${server.url} --model m`;
  const { failures } = await json(`hunt ${flags} --only hard --max-requests 40`);
  expect(failures).toMatchObject([{ kind: "malformed", flaky: true, recurred: 0, tries: 4 }]);
  expect((await json(`run ${flags} --generate 1`)).saved).toMatchObject([{ status: "not-seen" }]);
});

test("a hunt in which little could be judged is inconclusive", async () => {
  const server = await serve(({ index }) => says(index ? "" : "No."));
  expect(
    await project().json(`hunt tools.json --base-url ${server.url} --model m --only hard --max-requests 20`),
  ).toMatchObject({ code: 3, problems: ["19 of the 20 replies of m could not be judged."] });
});

test("a hunt keeps to a model's own threshold for unjudged replies", async () => {
  const server = await serve(({ index }) => (index ? says("") : calls("list_buckets", {})));
  const models = [{ id: "m", thresholds: { unjudged: null } }];
  const { json } = project({ "suite.json": { tools: "tools.json", endpoint: { baseUrl: server.url }, models } });
  expect((await json("hunt suite.json --max-requests 20")).problems).toEqual([]);
});

test("a hunt on a model that never calls is inconclusive", async () => {
  const server = await serve(() => says("No."));
  expect(await project().json(`hunt tools.json --base-url ${server.url} --model m --max-requests 10`)).toMatchObject({
    code: 3,
    problems: [expect.stringContaining("no call at all")],
  });
});

test("a hunt that runs out of cases says so, and one that has none is inconclusive", async () => {
  const server = await serve(() => calls("ping", {}));
  const { run, json } = project({ "ping.json": [{ name: "ping", parameters: { type: "object", properties: {} } }] });
  const command = `hunt ping.json --base-url ${server.url} --model m --max-requests 300`;
  const { code, stdout } = await run(`${command} --only control`);
  expect(server.requests.length).toBeLessThan(300);
  expect(stdout).toContain("The hunt on m ended before its budget");
  expect(code).toBe(0);
  expect(await json(`${command} --only policy`)).toMatchObject({
    code: 3,
    problems: [expect.stringContaining("There was no case to send to m.")],
    exhausted: [],
  });
});
