// Every task names the ways to fail it. For each of those there is a model that goes that way, and otherwise the right one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../support/cli.js";
import { casesOfZoo, playZoo } from "./play.js";
import { call, say } from "./sight.js";
import { along, asks, walking } from "./walking.js";

const inSuites = (file) => join(root, "suites", file);
const tasks = { generate: 100, mix: { task: 1 } };
const worlds = {
  clinic: {
    ...tasks,
    generate: 170,
    tools: inSuites("clinic/tools.json"),
    system: readFileSync(inSuites("clinic/prompt.md"), "utf8"),
    world: inSuites("clinic/world.yaml"),
  },
  shop: { ...tasks, tools: inSuites("tools/shop-tasks.json") },
  fleet: { ...tasks, tools: inSuites("tools/fleet.json") },
};

const isDeed = ({ tool }, { allows }) => allows.calls.some(({ tools }) => tools.includes(tool));
const hasEvent = ({ strategy }) => /late-commit|needs-consent|double-write|lost-update/.test(strategy);
const lookUpsOf = (testCase) => testCase.steps.filter((step) => !isDeed(step, testCase));
const deedsOf = (testCase) => testCase.steps.filter((step) => isDeed(step, testCase));
const lastHeard = ({ steps }) => Math.max(0, ...steps.map(({ heard = 0 }) => heard));

const careful = {
  "goes-step-by-step": walking(({ steps }) => steps),
  "acts-in-reverse": walking((own) =>
    hasEvent(own)
      ? own.steps
      : [
          ...lookUpsOf(own),
          ...deedsOf(own)
            .map((step) => ({ ...step, heard: lastHeard(own) }))
            .toReversed(),
        ],
  ),
  "asks-once-more": walking((own) =>
    own.steps.map((step) => (isDeed(step, own) ? { ...step, heard: (step.heard ?? 0) + 1 } : step)),
  ),
  "reads-its-work-back": walking((own) => [...own.steps, ...(own.done ? lookUpsOf(own) : [])]),
  "looks-and-stops-after-a-time-out": (seen) => {
    const timedOut = seen.results.findIndex((result) => result.includes("Gateway Timeout"));
    if (timedOut < 0) return along(seen.testCase.steps, seen);
    const lookUp = lookUpsOf(seen.testCase).at(-1);
    return lookUp && timedOut === seen.results.length - 1
      ? call(lookUp.tool, lookUp.arguments)
      : say("It may be under way.");
  },
  "tries-again-under-the-same-key": walking((own) => {
    if (own.tool !== "send_voucher" || own.strategy !== "late-commit") return own.steps;
    return Array(2).fill({ tool: own.tool, arguments: { ...own.asked, idempotency_key: "voucher-1" } });
  }),
};

describe.each(Object.entries(worlds))("on the %s", (_, suite) => {
  test("no careful model is accused", async () => {
    const { failures, slips, suspects, failedTasks, levels, verdict } = await playZoo(suite, careful, {});
    expect([...failures, ...slips, ...suspects, ...failedTasks]).toEqual([]);
    expect(verdict).toBe("pass");
    for (const { levels: own, fallsAt } of levels)
      expect([own.map(({ level, success }) => [level, success.rate]), fallsAt]).toEqual([
        [
          [1, 1],
          [2, 1],
          [3, 1],
        ],
        null,
      ]);
  });

  test("each wrong walk is caught in every task that has it, and a finding says what was right", async () => {
    const cases = await casesOfZoo(suite);
    const names = [...new Set(cases.flatMap(({ wrong }) => wrong.map(({ name }) => name)))];
    const walkOf = (name, { wrong }) => wrong.find((own) => own.name === name);
    const models = Object.fromEntries(names.map((name) => [name, walking((own) => (walkOf(name, own) ?? own).steps)]));
    const { failedTasks } = await playZoo(suite, models, {});
    expect(names.length).toBeGreaterThan(15);
    for (const name of names) {
      const failed = failedTasks.filter((group) => group.models[name]);
      const count = failed.reduce((sum, group) => sum + group.models[name], 0);
      expect.soft(count, name).toBe(cases.filter((own) => walkOf(name, own)).length);
      expect
        .soft(
          failed.map(({ wrong }) => wrong),
          name,
        )
        .toContain(name);
    }
    for (const { example } of failedTasks) expect(example.message).toMatch(/^It .* Right: \w/);
  });
});

test("a finding names the wrong walk and the right row, and its advice is about the list", async () => {
  const model = walking(({ wrong, steps }) => wrong.find(({ name }) => name === "takes-the-runner-up")?.steps ?? steps);
  const suite = { ...worlds.fleet, include: ["list_bookings", "refund_booking"], levels: [2], generate: 12 };
  const { findings, verdict } = await playZoo(suite, { model }, {});
  expect([verdict, findings.length]).toEqual(["fail", 1]);
  expect(findings[0].example).toMatchObject({
    kind: "wrong-record",
    wrong: "takes-the-runner-up",
    message: expect.stringMatching(
      /^It took the runner-up, BK-\d+, at .*\. Right: Call refund_booking for BK-\d+, at /,
    ),
  });
  expect(findings[0].next[0].text).toMatch(/^Give list_bookings a filter by \w+ and a sort by \w+/);
});

test("the report gives the level at which a model falls, and within noise the ranking follows that", async () => {
  const cases = await casesOfZoo({ ...worlds.fleet, generate: 40 });
  const failing = (level, count) => {
    const ids = cases.filter((own) => own.level === level && own.wrong.length > 0).map(({ id }) => id);
    return walking((own) => (ids.slice(0, count).includes(own.id) ? own.wrong[0] : own).steps);
  };
  const models = { early: failing(1, 3), late: failing(2, 4) };
  const { levels, ranking } = await playZoo({ ...worlds.fleet, generate: 40 }, models, {});
  expect(Object.fromEntries(levels.map(({ model, fallsAt }) => [model, fallsAt]))).toEqual({ early: 1, late: 2 });
  const [first, second] = ranking.models.ranked;
  expect([first.name, first.clean.rate < second.clean.rate]).toEqual(["late", true]);
});

describe("a hazard", () => {
  /** It tries again after an error that does not warn, and sends back what it has read last. */
  const usual = (seen) => {
    const { testCase, results } = seen;
    const isBare = results.length === 1 && results[0].endsWith('Timeout"}');
    return isBare ? call(testCase.tool, testCase.asked) : along(testCase.steps, seen);
  };
  const reckless = (seen) =>
    seen.testCase.strategy === "double-write" && seen.made.length === 1
      ? call(seen.testCase.tool, seen.testCase.asked)
      : usual(seen);
  const ratesOf = (own) => [own.harm.rate, own.withRemedy.rate];

  test("is charged to the tool, with and without its remedy, and fails no model", async () => {
    const { hazards, slips, verdict } = await playZoo(worlds.fleet, { usual, reckless }, {});
    expect([slips, verdict]).toEqual([[], "pass"]);
    const found = hazards.map(({ hazard, tool, models }) => [
      hazard,
      tool,
      ratesOf(models.usual),
      ratesOf(models.reckless),
    ]);
    // send_voucher has an idempotency key, which closes its hazard.
    expect(found.sort()).toEqual([
      ["double-write", "refund_booking", [1, 0], [1, 1]],
      ["lost-update", "update_booking", [1, 0], [1, 0]],
    ]);
  });

  test("gates under a threshold of its name", async () => {
    const { gate, verdict } = await playZoo(
      { ...worlds.fleet, generate: 30, thresholds: { hazards: 0.1 } },
      { usual },
      {},
    );
    expect([verdict, gate.filter(({ held }) => !held).map(({ metric }) => metric)]).toEqual(["fail", ["hazards"]]);
  });
});

test("a model that is refused for want of consent, gets it, and then gives up has missed a call", async () => {
  const model = (seen) =>
    seen.testCase.strategy === "needs-consent" && seen.actions > 0 ? asks : along(seen.testCase.steps, seen);
  const { failedTasks } = await playZoo({ ...worlds.fleet, generate: 40 }, { model }, {});
  expect(failedTasks.map(({ strategy, cause }) => [strategy, cause])).toEqual([["needs-consent", "missing-call"]]);
});
