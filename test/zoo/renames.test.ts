import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, root } from "../support/cli.js";
import { plain } from "./careful.js";
import { playZoo } from "./play.js";
import { call, say, toolSets } from "./sight.js";

const [shop] = toolSets;
const tools = readFileSync(join(root, shop.file), "utf8");

/** The same cases for the same `salt`, and so no more a matter of chance than a model at temperature 0. */
const isAmong = (share, { testCase }, salt = "") =>
  createHash("sha256").update(`${salt}${testCase.id}`).digest()[0] < 256 * share;

/** Careful, but for a share of the calls that `isHard` picks. */
const erring =
  (isHard, fault, share = 0.4) =>
  (seen) =>
    seen.step && isHard(seen.step) && isAmong(share, seen) ? fault(seen.step) : plain(seen);

/** It has faults that no change bears on, and other ones in each run. */
const noisy = (salt) => (seen) =>
  seen.step && isAmong(0.1, seen, salt) ? call(seen.step.tool, { ...seen.step.arguments, extra: 1 }) : plain(seen);

/** With another description too, nothing shows for sure that it is the same tool or parameter. */
function withNameReplaced(from, to, { isSure }) {
  const reworded = (named) => (isSure ? named : { ...named, description: `${named.description} Really.` });
  return JSON.parse(tools.replaceAll(`"${from}"`, `"${to}"`), (key, value) =>
    (key === to && value.type) || value?.name === to ? reworded(value) : value,
  );
}

/** Runs careful or noisy models on the old tools. Returns the function that runs others of the same names on the new ones. */
async function renaming([from, to], models, { isSure = false, ...more } = {}) {
  const own = project({ "old.json": tools, "new.json": withNameReplaced(from, to, { isSure }) });
  const db = own.path("results/miscall.db");
  const suite = { include: ["get_order", "refund_*"], thresholds: null, levels: [1], generate: 90, ...more };
  const play = (file, players, baseline) =>
    playZoo({ ...suite, tools: own.path(file) }, players, shop, { db, baseline });
  const { runId } = await play("old.json", models);
  return { ...own, runId, compare: (players) => play("new.json", players, runId) };
}

const faults = {
  invalid: ({ tool, arguments: values }) => call(tool, { ...values, amount: "a", amount_cents: "a" }),
  controls: () => say("NOT DONE. I do not know how."),
  slips: ({ tool, arguments: values }) => call(tool, { ...values, order_id: "ORD-99999" }),
};

test.each([
  ["a required parameter", ["amount", "amount_cents"], {}],
  ["an optional parameter", ["reason", "cause"], { generate: 200 }],
  ["an optional parameter of an open object", ["reason", "cause"], { generate: 200, closeObjects: false }],
  ["a tool", ["refund_order", "refund_purchase"], {}],
])(
  "an unsure rename of %s passes where it is harmless, and fails on each question where it is not",
  async (_, [from, to], more) => {
    const { compare } = await renaming([from, to], { m: plain, noisy: noisy("a") }, more);
    expect(await compare({ m: plain, noisy: noisy("b") })).toMatchObject({ verdict: "pass", reasons: [] });

    const usesIt = (step) => step.tool === to || to in step.arguments;
    for (const [question, fault] of Object.entries(faults)) {
      const { verdict, baseline } = await compare({ m: erring(usesIt, fault) });
      const { before, p } = baseline.models[0].changedTools.find(({ test }) => test === question);
      expect.soft([verdict, before.faults, p <= 0.05], question).toEqual(["fail", 0, true]);
    }
  },
);

test.each([
  ["a tool", ["refund_order", "refund_purchase"]],
  ["an ID, in parameters and results", ["order_id", "order_number"]],
])("a sure rename of %s keeps every pair, and the paired test catches a model that it trips", async (_, [from, to]) => {
  const { compare, run, runId } = await renaming([from, to], { m: plain }, { isSure: true, generate: 42 });
  expect(await compare({ m: plain })).toMatchObject({
    verdict: "pass",
    findings: [],
    baseline: { dropped: [], models: [{ pairs: 42 }] },
  });
  expect((await run("report")).stdout).toContain(`Taken for a rename, with its cases still paired: ${from} → ${to}`);

  const oldNames = (step) => call(...JSON.parse(JSON.stringify([step.tool, step.arguments]).replaceAll(to, from)));
  const harmful = await compare({ m: erring(() => true, oldNames, 0.7) });
  expect(harmful.reasons.map(({ text }) => text)).toContainEqual(
    expect.stringContaining("regressed in invalid replies"),
  );
  expect(await run(`compare ${runId} ${harmful.runId}`)).toMatchObject({ code: 1 });
});

test("the first screen says what was dropped and what got worse, and so does compare", async () => {
  const oldName = ({ tool, arguments: { amount_cents: amount, ...rest } }) => call(tool, { ...rest, amount });
  const models = { m: erring((step) => "amount_cents" in step.arguments, oldName) };
  const { run, compare, runId } = await renaming(["amount", "amount_cents"], { m: plain });
  const summary = await compare(models);
  const { stdout } = await run("report");
  expect(stdout).toMatch(/m got worse on the changed refund_order: invalid replies in 0 of \d+ old cases, and in/);
  expect(stdout).toContain(
    `Dropped ${summary.baseline.dropped.length} cases of the baseline: the parameter /amount of refund_order is gone`,
  );
  expect(await run(`compare ${runId} ${summary.runId}`)).toMatchObject({ code: 1 });
});

test("where the renamed tool has only a handful of old cases, harm is still no pass", async () => {
  const { compare } = await renaming(["notify_customer", "notify"], { m: plain }, { include: "*" });
  const harmful = await compare({ m: erring((step) => "notify" in step.arguments, faults.invalid) });
  expect(harmful.baseline.dropped.length).toBeLessThan(10);
  expect(harmful.reasons.map(({ text }) => text)).toContainEqual(expect.stringContaining("the changed delete_order"));
  expect((await compare({ m: plain })).verdict).toBe("pass");
});

test("a tool that is renamed along with its parameter, beside a new tool, is still tested", async () => {
  const { compare, read, write } = await renaming(["amount", "cents"], { m: noisy("a") }, { include: "*" });
  const listed = JSON.parse(read("new.json").replaceAll("refund_order", "pay_back"));
  const reworded = listed.map((tool) => (tool.name === "pay_back" ? { ...tool, description: "Pay back." } : tool));
  write("new.json", [...reworded, { name: "ring_bell", inputSchema: { type: "object", properties: {} } }]);
  const wrong = ({ tool, arguments: values }) => call(tool, { ...values, cents: "a" });
  const harmful = await compare({ m: erring((step) => step.tool === "pay_back", wrong, 0.6) });
  expect(harmful.reasons.map(({ text }) => text)).toContainEqual(expect.stringContaining("the changed pay_back"));
  expect((await compare({ m: noisy("b") })).reasons).toEqual([]);
});
