import { expect, test } from "vitest";
import { runSuite } from "../../dist/index.js";
import { jsonLines, project } from "../support/cli.js";
import { calls, says, serve, toolCall } from "../support/server.js";

const toolOf = (name, key = "key", description = `Does ${name}.`) => ({
  name,
  description,
  parameters: { type: "object", properties: { [key]: { type: "string", description: "Which one." } }, required: [key] },
});
const casesOf = (tool, count, word = tool) =>
  Array.from({ length: count }, (_, index) => ({ prompt: `${word} x${index}`, expect: { tool } }));

/** A suite with a baseline. The model calls the first tool for "open", and else the second, unless `model.reply` says otherwise. */
async function withBaseline(more = {}) {
  const model = { reply: () => undefined };
  const server = await serve((request) => {
    const [word, value] = request.body.messages.findLast(({ role }) => role === "user").content.split(" ");
    const { name, parameters } = request.body.tools[word === "open" ? 0 : 1].function;
    if (request.isCorrection) return says("That is all.");
    return model.reply(name, value) ?? calls(name, { [parameters.required[0]]: value });
  });
  const base = {
    tools: [toolOf("open"), toolOf("shut")],
    endpoint: { baseUrl: server.url },
    models: ["m"],
    generate: 0,
    cases: [...casesOf("open", 10), ...casesOf("shut", 30)],
    ...more,
  };
  const own = project({ "s.json": base });
  const { runId } = await own.json("run s.json");
  function changed(edits, flags = "") {
    own.write("s.json", { ...base, ...edits });
    server.requests.length = 0;
    return own.json(`run s.json --baseline latest --changed${flags}`);
  }
  return { ...own, server, model, base, runId, changed };
}

const reworded = { tools: [toolOf("open", "key", "Opens it."), toolOf("shut")] };

test("only the changed tool's cases are sent, with all tools, and harm to them is a regression", async () => {
  const { changed, server, model, run } = await withBaseline({ thresholds: null });
  expect(await changed(reworded)).toMatchObject({
    code: 0,
    cases: 10,
    baseline: { changed: { tools: ["open"], leftOut: 30 } },
  });
  expect(new Set(server.requests.map(({ prompt, body }) => `${prompt.slice(0, 4)} ${body.tools.length}`))).toEqual(
    new Set(["open 2"]),
  );
  expect((await run("report")).stdout).toContain(
    "keeps to the cases of open, adds new ones where those are few, and leaves out the baseline's 30 other cases",
  );

  model.reply = (name) => calls(name, {});
  expect(await changed(reworded)).toMatchObject({ code: 1, baseline: { verdict: "regressed" } });
  model.reply = (name, key) => calls(name, { key }, { model: "m-next" });
  expect(await changed(reworded)).toMatchObject({
    code: 3,
    reasons: [{ text: expect.stringContaining("served by m-next") }],
  });
});

test("with no change nothing is sent, and an edited written case is", async () => {
  const { changed, server, run, base } = await withBaseline({ minFamilies: 2 });
  expect(await changed({})).toMatchObject({ code: 0, cases: 0, reasons: [] });
  expect(server.requests).toEqual([]);
  expect((await run("report")).stdout).toContain("No tool or setting has changed");
  const cases = [{ prompt: "open x0", expect: { tool: "shut" } }, ...base.cases.slice(1)];
  expect(await changed({ cases })).toMatchObject({ code: 1, cases: 1 });
});

test("a change that bears on every case leaves none out", async () => {
  const { base, run, write, runId } = await withBaseline();
  for (const [edits, why] of [
    [{ system: "Be brief." }, '"system" has changed'],
    [{ world: { now: "2027-01-01T00:00:00Z" } }, '"world" has changed'],
    [{ rules: [{ tool: "open", confirm: true }] }, '"rules" has changed'],
    [{ models: ["other"] }, "the model other is new"],
    [{ models: [{ id: "m", params: { temperature: 1 } }] }, "the settings of m have changed"],
    [{ tools: [...base.tools, toolOf("lock")] }, "the tool lock is new"],
    [{ tools: base.tools.slice(0, 1), cases: base.cases.slice(0, 10) }, "the tool shut is gone"],
    [{ tools: base.tools.toReversed() }, "another order"],
  ]) {
    write("s.json", { ...base, ...edits });
    const { stdout, stderr } = await run(`cases s.json --json --baseline ${runId} --changed`);
    expect([jsonLines(stdout).length, stderr], why).toEqual([
      (edits.cases ?? base.cases).length,
      expect.stringContaining(why),
    ]);
  }
  expect(await run("run s.json --changed")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs a baseline"),
  });
  await expect(runSuite(base, { changed: true })).rejects.toThrow("needs a baseline");
});

test("a threshold that the other cases could make up for is not missed for certain", async () => {
  const { changed, model } = await withBaseline({
    thresholds: { passRate: 0.9, expectations: null, omissionRecovery: null },
  });
  model.reply = (name, key) => (/x[01]$/.test(key) ? calls(name, { key: 1 }) : undefined);
  expect(await changed(reworded)).toMatchObject({ code: 3, reasons: [{ kind: "threshold" }, { kind: "changed" }] });
});

test("a partial run is never taken for a whole one", async () => {
  const { changed, json, run, runId } = await withBaseline();
  const partial = await changed(reworded, " --max-requests 4");
  expect(await json("baseline")).toMatchObject({ runId });
  expect((await json("runs")).suites[0].history[0].points.map((point) => point.runId)).toEqual([runId]);
  expect(await run(`baseline ${partial.runId}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no baseline"),
  });
  expect(await run(`run s.json --baseline ${runId} --resume-run ${partial.runId}`)).toMatchObject({ code: 2 });
  expect(await changed(reworded, " --resume")).toMatchObject({ code: 0, runId: partial.runId, cases: 10 });
  expect(await json("rejudge latest")).toMatchObject({ code: 0, baseline: { changed: { leftOut: 30 } } });

  await changed(reworded, " --max-requests 4");
  await run("baseline --out b.json");
  expect(await json(`run s.json --baseline ${runId} --resume`)).toMatchObject({ cases: 40 });
  await run("run s.json --baseline b.json --changed --shard 1/2 --db a.db");
  await run("run s.json --baseline b.json --shard 2/2 --db b.db");
  expect(await run("merge a.db b.db")).toMatchObject({ code: 2, stderr: expect.stringContaining("--changed") });
});

test("written cases, saved failures and the baseline's failures follow a rename", async () => {
  const withHistory = (tool, key) => ({
    messages: [
      { role: "user", content: "open y" },
      { role: "assistant", content: null, tool_calls: [toolCall(tool, { [key]: "y" })] },
      { role: "tool", tool_call_id: "call_1", content: "{}" },
      { role: "user", content: "open z" },
    ],
    expect: { tool },
  });
  const casesFor = (tool, key) => [withHistory(tool, key), ...casesOf(tool, 9, "open"), ...casesOf("shut", 30)];
  const { changed, model, write, json } = await withBaseline({ cases: casesFor("open", "key") });
  model.reply = (name, value) => (value === "x1" && name !== "shut" ? calls(name, {}) : undefined);
  await json("run s.json");
  const saved = { tool: "open", strategy: "control", wording: "plain", asked: { key: "s" }, target: null };
  const failure = { model: "m", tool: "open", path: "/key", kind: "type", fault: "", call: "", recurred: 1, tries: 1 };
  const failures = [{ ...failure, case: { ...saved, messages: [{ role: "user", content: "open s" }] } }];
  write("s.failures.yaml", { miscallFailures: 3, failures });

  const after = await changed({
    tools: [toolOf("unlock", "code", "Does open."), toolOf("shut")],
    cases: casesFor("unlock", "code"),
    known: [{ tool: "unlock", path: "/code", kind: "required", reason: "Rare." }],
  });
  expect(after).toMatchObject({ code: 0, staleSaved: [], saved: [{ tool: "unlock", path: "/code", status: "fixed" }] });
  expect(after.baseline).toMatchObject({ dropped: [], added: 0, models: [{ pairs: 10, worse: 0, better: 0 }] });
});
