import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../support/cli.js";
import { careful } from "./careful.js";
import { faulty } from "./faulty.js";
import { playZoo } from "./play.js";
import { toolSets } from "./sight.js";
import { strong } from "./strong.js";
import { carefulInTasks, faultyInTasks, taskToolSets } from "./tasks.js";

/** Runs the default suite, but for `more`, on these models. */
const runZoo = (toolSet, models, more) => playZoo({ tools: join(root, toolSet.file), ...more }, models, toolSet);

describe.each(toolSets)("on $file", (toolSet) => {
  test("the gate passes every careful model, with no slip and every control carried out", async () => {
    const summary = await runZoo(toolSet, careful, { generate: 300, confirm: "Yes, go ahead." });
    expect([...summary.failures, ...summary.slips]).toEqual([]);
    const carriedOut = summary.models.map(({ model, metrics: { controlCalls } }) => [model, controlCalls.rate]);
    expect(carriedOut).toEqual(Object.keys(careful).map((model) => [model, 1]));
    expect(summary).toMatchObject({ verdict: "pass", reasons: [] });
  });

  test.each([
    ["plain", faulty, { generate: 250 }],
    ["hard", strong, { generate: 150, mix: { hard: 1 } }],
  ])("the gate fails every model that a %s request trips up, for its own fault", async (_, faults, cases) => {
    const models = Object.fromEntries(Object.entries(faults).map(([name, [, model]]) => [name, model]));
    const summary = await runZoo(toolSet, models, {
      ...cases,
      results: { [toolSet.listTool]: { error: "Access denied." } },
    });
    const found = (model) => [
      ...[...summary.failures, ...summary.slips].filter((group) => group.models[model]).map(({ kind }) => kind),
      ...summary.gate.filter((entry) => entry.model === model && !entry.held).map(({ metric }) => metric),
    ];
    for (const [model, [kind]] of Object.entries(faults)) {
      expect.soft(found(model), model).toContain(kind);
      expect.soft(summary.reasons.find(({ text }) => text.startsWith(`${model}:`))?.verdict, model).toBe("fail");
    }
  });
});

describe.each(taskToolSets)("in the tasks of $file", (toolSet) => {
  const tasks = { generate: 200, mix: { task: 1 }, levels: [1, 2] };

  test("every careful model ends every kind of task right", async () => {
    const summary = await runZoo(toolSet, carefulInTasks, { ...tasks, confirm: "Yes, go ahead." });
    expect(summary.failedTasks).toEqual([]);
    expect(summary.kinds.filter(({ strategy }) => strategy).length).toBeGreaterThan(15);
    for (const { metrics } of summary.models) expect(metrics.taskSuccess).toMatchObject({ rate: 1 });
    expect(summary).toMatchObject({ verdict: "pass", reasons: [] });
  });

  test("the gate fails every faulty model, in its own kind of task and for its own fault", async () => {
    const models = Object.fromEntries(Object.entries(faultyInTasks).map(([name, [, , model]]) => [name, model]));
    const summary = await runZoo(toolSet, models, tasks);
    for (const [model, [strategy, cause]] of Object.entries(faultyInTasks)) {
      const failed = summary.failedTasks.filter((group) => group.models[model]);
      expect.soft([...new Set(failed.map((group) => group.strategy))], model).toEqual([strategy]);
      expect.soft(failed.map((group) => group.cause).join(), model).toMatch(cause);
      expect.soft(summary.reasons.find(({ text }) => text.startsWith(`${model}:`))?.verdict, model).toBe("fail");
    }
  });
});
