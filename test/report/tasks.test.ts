// What the reports say of a failed task.
import { expect, test } from "vitest";
import { repliesOf } from "../../src/report/conversation/conversation.js";
import { root } from "../support/cli.js";
import { playZoo } from "../zoo/play.js";
import { call, say } from "../zoo/sight.js";
import { along } from "../zoo/walking.js";
import { clinicRun } from "./clinic.js";
import { entriesIn, markedIn, textOf } from "./packs.js";

test("a failed task shows what was right, where the model left that, and what it changed", async () => {
  const { cases, read, run, stdout, summary } = await clinicRun({ generate: 24, mix: { task: 1 }, levels: [1, 2] });
  const entries = entriesIn(read("r.html"));
  const of = (model, test) => entries.find(({ facets, ...entry }) => facets.model[0] === model && test(facets, entry));
  expect(of("careful", (_, { departure }) => departure)).toBeUndefined();

  const barred = of("astray", ({ pair, fault }, { departure }) => pair && fault[0] === "rule" && departure.changes[0]);
  const { steps, parting, changes } = barred.departure;
  expect(cases.map(({ right }) => right)).toContain(barred.right);
  expect(steps.findIndex(({ made = [] }) => markedIn(made).length > 0)).toBe(parting);
  expect([steps[parting].careful, textOf(steps[parting].made).split(" ")[0]]).toEqual([
    undefined,
    barred.facets.tool[0],
  ]);
  expect(changes.map(({ careful, made, before }) => [careful, made === before])).toEqual(
    changes.map(() => ["unchanged", false]),
  );
  const shown = (await run(`show ${barred.id}`)).stdout;
  for (const text of [barred.right, `steps, which part at ${parting + 1}`, changes[0].place])
    expect(shown).toContain(text);

  const { departure: undone } = of(
    "silent",
    ({ fault }, { departure }) => fault[0] === "missed" && departure.changes[0],
  );
  expect(undone.steps[undone.parting].made).toBeUndefined();
  expect(undone.changes[0].made).not.toBe(undone.changes[0].careful);

  // A call that timed out and went through late has changed its row too.
  const late = of("astray", ({ kind }) => kind.includes("task: late-commit"));
  expect(late.departure.changes.filter(({ careful }) => !/^(unchanged|no such row)$/.test(careful))).not.toEqual([]);

  // Each side of the twins counts apart, and the page has the chart and the table.
  const twins = summary.policy.clauses.flatMap((own) => own.twins.silent ?? []);
  expect(twins.length).toBeGreaterThan(0);
  for (const { allowed, barred: side } of twins) expect([allowed.right, side.right]).toEqual([0, side.of]);
  expect(read("r.html").match(/aria-label="Success of \w+ by level"/g)).toHaveLength(3);
  expect(read("r.html")).toMatch(/id="rules"[^]*allowed 0\/\d[^]*barred \d/);

  // The short report has the ranking, the cost, the silent model's words, and the whole of what was right.
  expect(stdout.split("\n").length).toBeLessThanOrEqual(60);
  expect(stdout).toMatch(/rank .* cost of 1,000\n +careful +\w+ +1 .* \d[\d.]*\n/);
  expect(stdout).toMatch(/silent made no call in 24 of 24 trials.*"Please ring the front desk." +miscall show/);
  expect(stdout).toContain(`right   ${summary.findings[0].example.message.split(" Right: ")[1]}\n`);
});

test("a false receipt is marked, and a slip of no message is shown too", () => {
  const slip = (kind, evidence) => ({ kind, path: "", message: "Not so.", tool: "t", evidence, inCorrection: false });
  function endOf(text, slips) {
    const turns = [{ outcome: "no-call", calls: [], text }];
    return repliesOf({ tool: "t" }, { outcome: "no-call", calls: [], suspects: [], slips, text, turns }).at(-1);
  }
  const claimed = endOf("**DONE** and dusted", [slip("false-claim", "**DONE** and dusted")]);
  expect([markedIn(claimed.pieces), claimed.faults]).toEqual([["DONE"], ["false-claim: Not so."]]);
  const broken = endOf("DONE", [slip("state", "the rows")]);
  expect([markedIn(broken.pieces), broken.faults]).toEqual([[], ["state: Not so."]]);
});

test("a fault beside a wrong walk keeps its own sentence, and a finding is from its example's case", async () => {
  function model(seen) {
    const { steps } = seen.testCase.wrong.find(({ name }) => name === "takes-the-runner-up") ?? {};
    if (!steps) return say("NOT DONE");
    const { booking_id } = steps.at(-1).arguments;
    return seen.made.length === steps.length ? call("cancel_booking", { booking_id }) : along(steps, seen);
  }
  const include = ["list_bookings", "refund_booking", "cancel_booking"];
  const suite = { tools: `${root}/suites/tools/fleet.json`, include, mix: { task: 1 }, levels: [2], generate: 16 };
  const { findings } = await playZoo(suite, { model }, {});
  const exampleOf = (kind) => findings.find(({ example }) => example.kind === kind).example;
  expect(exampleOf("wrong-record").message).toMatch(/^It took the runner-up/);
  expect(exampleOf("wrong-tool")).toMatchObject({
    message: expect.stringMatching(/^(?!It took).*cancel_booking.* Right: /),
    provokedBy: expect.stringMatching(/^the task pick/),
  });
  expect(exampleOf("wrong-tool").wrong).toBeUndefined();
});
