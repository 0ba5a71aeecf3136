import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, project, root } from "../support/cli.js";
import { calls, completion, fails, says, serve, toolCall } from "../support/server.js";
import { object } from "../support/tools.js";
import { plain } from "../zoo/careful.js";
import { serveZoo } from "../zoo/keeper.js";
import { toolSets } from "../zoo/sight.js";

const shop = readFileSync(join(root, "suites/tools/shop.json"), "utf8");
const text = { type: "string" };
const notes = [
  { name: "post_note", parameters: object({ body: text, pinned: { type: "boolean" } }, { required: ["body"] }) },
];
const casesOf = async (own, line) => jsonLines((await own.run(`cases ${line} --json`)).stdout);
const kindsOf = (cases) => [...new Set(cases.map(({ kind }) => kind))].sort();

test("mix and --only choose the kinds, and a wrong one is named", async () => {
  const own = project({ "suite.yaml": "tools: tools.json\ngenerate: 20\nmix: { attack: 3, task: 1 }" });
  expect((await casesOf(own, "suite.yaml")).filter(({ kind }) => kind === "attack")).toHaveLength(15);
  expect(kindsOf(await casesOf(own, "suite.yaml --only control --only hard"))).toEqual(["control", "hard"]);
  expect(await own.run("cases suite.yaml --only easy")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("attack, control, hard"),
  });
  for (const [mix, message] of [
    ["{ hrad: 1 }", 'Did you mean "hard"'],
    ["{ hard: 0 }", "a weight above 0"],
    ["{ task: 0 }", "a weight above 0"],
  ]) {
    own.write("suite.yaml", `tools: tools.json\nmix: ${mix}`);
    expect(await own.run("cases suite.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
});

test("the suite's values are asked for, and one that cannot be is refused with its place", async () => {
  const suite = (values) => `tools: shop.json\ninclude: [send_receipt]\nvalues:\n  ${values}`;
  const own = project({
    "shop.json": shop,
    "suite.yaml": suite("send_receipt: { /note: [Enjoy!], recipients: [a@example.com, b@example.com] }"),
  });
  const asked = (await casesOf(own, "suite.yaml --only control --generate 30"))
    .filter(({ strategy }) => strategy === "control")
    .map((testCase) => testCase.asked);
  expect(new Set(asked.flatMap(({ note = [], recipients }) => [note, recipients].flat()))).toEqual(
    new Set(["Enjoy!", "a@example.com", "b@example.com"]),
  );
  for (const [values, message] of [
    ["send_reciept: { /note: [x] }", /suite.yaml:4.*Did you mean "send_receipt"/],
    ["send_receipt: { /notes: [x] }", /has no parameter \/notes. Did you mean "\/note"/],
    ["send_receipt: { /order_id: [17] }", /17 is not valid for send_receipt \/order_id.*in quotes/],
    ["send_receipt: { /note: [] }", /expected a list of values/],
  ]) {
    own.write("suite.yaml", suite(values));
    expect(await own.run("cases suite.yaml")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
});

test("an integer of 19 digits is printed, sent and judged by its digits", async () => {
  const own = project({
    "ids.json": [{ name: "pin_post", parameters: object({ post_id: { type: "integer" } }, { required: ["post_id"] }) }],
  });
  const line = (await own.run("cases ids.json --only hard --generate 12 --json")).stdout
    .split("\n")
    .find((json) => json.includes('"19-digits"'));
  const [digits] = /\d{19}/.exec(JSON.parse(line).messages[0].content);
  expect(line).toContain(`"arguments":{"post_id":${digits}}`);
  const server = await serve(({ model, prompt }) => {
    const [asked] = /\d{19}/.exec(prompt) ?? [];
    return asked ? calls("pin_post", `{"post_id":${model === "exact" ? asked : Number(asked)}}`) : says("No.");
  });
  const { slips } = await own.json(
    `run ids.json --only hard --generate 12 --base-url ${server.url} --model exact --model rounding`,
  );
  expect(slips.map(({ kind, models }) => [kind, Object.keys(models)])).toEqual([["changed", ["rounding"]]]);
});

test("a case that a model cannot hold is shown apart, fails nothing, and is not sent again", async () => {
  const own = project({ "shop.json": shop });
  const cases = await casesOf(own, "shop.json --only hard --generate 60");
  const zoo = await serveZoo({ small: plain }, cases, toolSets[0]);
  const server = await serve(async ({ body, prompt }) => {
    if (body.messages.length > 30)
      return fails(400, { message: "This model's maximum context length is 4096 tokens." });
    if (prompt.length > 2000)
      return completion({ tool_calls: [toolCall("send_receipt", '{"note": "Notes')] }, {}, "length");
    return {
      body: await (await fetch(`${zoo.url}/chat/completions`, { method: "POST", body: JSON.stringify(body) })).json(),
    };
  });
  const line = `run shop.json --only hard --generate 60 --base-url ${server.url} --model small`;
  const summary = await own.json(line);
  expect(summary).toMatchObject({ verdict: "pass", unjudged: [], models: [{ model: "small" }] });
  const countsOf = (name) => summary.kinds.find(({ strategy }) => strategy === name).models.small;
  expect([countsOf("deep-50"), countsOf("deep-50-at-start")]).toMatchObject([
    { trials: 0, tooLong: 3 },
    { right: 3, tooLong: 0 },
  ]);
  expect(countsOf("long-text").tooLong).toBeGreaterThan(0);
  expect((await own.run("report --verbose")).stdout).toMatch(/did not fit its context[^]*hard: deep-50 +too long/);
  expect((await own.json(`${line} --resume`)).runId).not.toBe(summary.runId);
});

test("scripted history has the IDs that Kimi expects, and the names that the tools were sent with", async () => {
  const server = await serve(() => says("No."));
  const lookUp = { name: "notes.search", parameters: object({ query: text }, { required: ["query"] }) };
  await project({ "notes.json": [...notes, lookUp] }).run(
    `run notes.json --only hard --generate 12 --base-url ${server.url} --model moonshotai/kimi-k2 --model mistral-large`,
  );
  const idsFor = (model) => {
    const { body } = server.requests.find(
      (request) => request.model.includes(model) && request.body.messages.length > 30,
    );
    const made = body.messages.flatMap(({ tool_calls: own = [] }) => own);
    expect(body.tools.map((tool) => tool.function.name)).toEqual(
      expect.arrayContaining(made.map((call) => call.function.name)),
    );
    expect(body.messages.flatMap(({ tool_call_id: id = [] }) => id)).toEqual(made.map(({ id }) => id));
    return made.slice(0, 2).map(({ id }) => id);
  };
  expect(idsFor("kimi")).toEqual([
    expect.stringMatching(/^functions\.\w+:0$/),
    expect.stringMatching(/^functions\.\w+:1$/),
  ]);
  expect(idsFor("mistral")).toEqual(["hist00001", "hist00002"]);
});

test("a model that follows an older baseline's history to a tool that is not offered is not blamed", async () => {
  const server = await serve(({ body }) =>
    JSON.stringify(body.messages).includes("read_inbox") ? calls("read_inbox", {}) : says("No."),
  );
  const pinned = join(root, "test/released");
  const own = project({ "tools.json": readFileSync(join(pinned, "project/tools.json"), "utf8") });
  const summary = await own.json(
    `run tools.json --base-url ${server.url} --model m`,
    "--baseline",
    join(pinned, "pinned/e1f9bc8/baseline.json"),
  );
  expect([summary.failures, summary.unjudged.map(({ cause }) => cause)]).toEqual([
    [],
    [expect.stringContaining("not offered")],
  ]);
});

test.each([
  ["a tab in /body", (body) => body.replaceAll("\t", "  ")],
  ["a backslash in /body", (body) => body.replaceAll("\\", "/")],
  [expect.stringMatching(/^(1\d{3}|9\d\d) characters in \/body$/), (body) => body.slice(0, 900)],
])("hunt shrinks a text to %s, and a later run sends it again", async (trigger, spoil) => {
  const server = await serve(({ prompt }) => {
    const [, , body] = /fences:\n(`+)\n([^]*)\n\1/.exec(prompt) ?? [];
    const pinned = /pinned\D*?(true|false)/i.exec(prompt)?.[1];
    return body ? calls("post_note", { body: spoil(body), pinned: pinned && pinned === "true" }) : says("No.");
  });
  const own = project({ "notes.json": notes });
  const flags = `notes.json --base-url ${server.url} --model m --concurrency 1`;
  const { failures } = await own.json(`hunt ${flags} --only hard --max-requests 120`);
  expect(failures).toMatchObject([{ kind: "altered", path: "/body", trigger, flaky: false }]);
  expect((await own.json(`run ${flags} --generate 1`)).saved).toMatchObject([
    { kind: "altered", status: "still-failing" },
  ]);
});

test("hunt shrinks a history to the few exchanges that it takes", async () => {
  const server = await serve(({ body }) => (body.messages.length > 4 * 5 ? calls("post_note", "{") : says("No.")));
  const own = project({ "notes.json": [...notes, { name: "list_notes", parameters: object({}) }] });
  const { failures } = await own.json(
    `hunt notes.json --base-url ${server.url} --model m --concurrency 1 --only hard --max-requests 100`,
  );
  expect(failures).toMatchObject([{ kind: "malformed", trigger: expect.stringMatching(/^[56] earlier exchanges$/) }]);
  for (const { body } of server.requests) {
    const used = body.messages.flatMap(({ tool_calls: made = [] }) => made.map((call) => call.function.name));
    expect(body.tools.map((tool) => tool.function.name)).toEqual(expect.arrayContaining(used));
  }
});
