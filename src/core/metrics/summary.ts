import type { FailureGroup, SavedResult } from "../domain/results/findings.js";
import type { Summary } from "../domain/results/summary.js";
import { slotsOf, slotsPerCase, type Run, type RunEntry, type Verdict } from "../domain/run.js";
import type { CaseTrials } from "../domain/trial.js";
import { readTools } from "../schema/tools.js";
import { comparisonCollector } from "./compare.js";
import { comparisonReasons } from "./comparison-reasons.js";
import { entryCollector, nothingPending } from "./entries.js";
import { constraintCollector, wordingCollector } from "./exercised.js";
import { failedTaskCollector } from "./failed-tasks.js";
import { failureCollector, failuresOf } from "./failures.js";
import { familyFinder } from "./family.js";
import { acceptingCollector } from "./findings/accepting.js";
import { findingCollector } from "./findings/collector.js";
import { nextStepsFor, type Explainer } from "./findings/next-steps.js";
import { gateOf } from "./gate.js";
import { guardCollector, guardReasons } from "./guard.js";
import { hazardCollector } from "./hazards.js";
import { digestOf, historyOf } from "./history.js";
import { kindCollector } from "./kinds.js";
import { knownCollector, knownFailures } from "./known.js";
import { levelCollector } from "./levels.js";
import { modelCollector } from "./models.js";
import { policyCollector } from "./policy.js";
import { rankingCollector } from "./ranking.js";
import { savedResults } from "./saved.js";
import { isUndecided, suspectCollector } from "./suspects.js";
import { didNotFit } from "./too-long.js";
import { tradeCollector } from "./trades.js";
import { unansweredCollector } from "./unanswered.js";
import { unjudgedCollector } from "./unjudged.js";
import { emptyRunReasons, reasonsOf, verdictOf } from "./verdict.js";

/** Reads the cases once, and keeps none of them. `runs` are all those in the database, the newest first. */
export function summarize(run: Run, groups: Iterable<CaseTrials>, runs: RunEntry[], explain: Explainer): Summary {
  const tools = readTools(run.suite.tools);
  const collectors = {
    rows: modelCollector(run, tools),
    suspects: suspectCollector(run.id),
    failures: failureCollector(run.id, (trial) => failuresOf(trial, "violations")),
    slips: failureCollector(run.id, (trial) => failuresOf(trial, "slips")),
    unjudged: unjudgedCollector(run.id),
    unanswered: unansweredCollector(),
    constraints: constraintCollector(run.coverage),
    wordings: wordingCollector(),
    trades: tradeCollector(),
    guard: guardCollector(run),
    hazards: hazardCollector(run.id, slotsPerCase(run.suite)),
  };
  // These say of each trial whether it was right, and so get none that a suspect leaves open.
  const ofDecided = {
    kinds: kindCollector(),
    policy: policyCollector(run.state.clauses ?? [], slotsPerCase(run.suite)),
    findings: findingCollector(run, tools),
    accepting: acceptingCollector(),
    failedTasks: failedTaskCollector(run.id),
    levels: levelCollector((trial) => trial.model),
    models: rankingCollector((trial) => trial.model, run.suite.repeats),
    families: rankingCollector(familyFinder(run.suite), 1),
  };
  const entryTrials = entryCollector(run.suite, tools);
  // These two deal with known failures themselves.
  const known = knownCollector(run);
  const comparison = run.baseline && comparisonCollector(run.baseline, run);
  const { without: withoutKnown } = knownFailures(run);
  const saved: SavedResult[] = [];
  let [cases, unsent] = [0, 0];
  for (const { position, case: testCase, trials } of groups) {
    const slots = slotsOf(run, position, testCase);
    unsent += slots.length - trials.length;
    saved.push(...savedResults(run.id, testCase, trials));
    if (slots.length === 0 || testCase.saved) continue;
    cases++;
    known.add(testCase, trials);
    comparison?.add(testCase, trials);
    const tooLong = trials.filter((trial) => didNotFit(trial, testCase));
    for (const trial of tooLong) {
      ofDecided.kinds.addTooLong(testCase, trial);
      collectors.rows.addSpending(trial);
    }
    const counted = trials.filter((trial) => !tooLong.includes(trial)).map((trial) => withoutKnown(trial, testCase));
    entryTrials.add(
      testCase,
      counted,
      slots.filter(({ slot }) => !tooLong.some((trial) => trial.slot === slot)),
    );
    for (const collector of Object.values(collectors)) collector.add(testCase, counted);
    const decided = counted.filter((trial) => !isUndecided(trial, testCase));
    for (const collector of Object.values(ofDecided)) collector.add(testCase, decided);
  }

  // In a run that has reached its end, an error is an unjudged trial, and not one that is still to come.
  const mayStillChange = unsent > 0 || run.state.stopped !== undefined;
  const entries = entryTrials.result().map((own) => (mayStillChange ? own : { ...own, pending: nothingPending() }));
  const rows = collectors.rows.result();
  const models = rows.map(({ summary }) => summary);
  const gate = gateOf(rows, entries, run);
  const guard = collectors.guard.result();
  const baseline = comparison?.result() ?? null;
  const reasons = [
    ...reasonsOf(run, rows, entries, gate, unsent),
    ...emptyRunReasons(run, cases === 0 && saved.length === 0 && unsent === 0),
    ...guardReasons(run, guard),
    ...(baseline ? comparisonReasons(baseline) : []),
  ];
  const verdict = verdictOf(reasons);
  const ranking = { models: ofDecided.models.result(), families: ofDecided.families.result() };
  const circumstances = { suite: run.suite, models, guard, ranking, explain, entriesFor: ofDecided.accepting.result() };
  const explained = (group: FailureGroup): FailureGroup => ({ ...group, findings: explain(group) });
  const { name } = run.suite;
  const earlier = runs
    .slice(runs.findIndex(({ id }) => id === run.id) + 1)
    .filter((other) => other.name === name && other.startedAt <= run.startedAt);
  return {
    runId: run.id,
    name,
    startedAt: run.startedAt,
    release: run.release,
    rejudged: run.state.rejudged,
    shard: run.shard ?? null,
    verdict,
    reasons,
    cases,
    models,
    kinds: ofDecided.kinds.result(),
    gate,
    findings: ofDecided.findings
      .result()
      .map((finding) => ({ ...finding, next: nextStepsFor(finding, circumstances) })),
    failures: collectors.failures.result().map(explained),
    slips: collectors.slips.result().map(explained),
    suspects: collectors.suspects.result(),
    failedTasks: ofDecided.failedTasks.result(),
    levels: ofDecided.levels.result(),
    hazards: collectors.hazards.result(),
    known: known.result(),
    untested: run.state.untested ?? [],
    backend: run.state.rehearsal,
    policy: ofDecided.policy.result(),
    unjudged: collectors.unjudged.result(),
    unanswered: collectors.unanswered.result(),
    constraints: collectors.constraints.result(),
    wordings: collectors.wordings.result(),
    ranking,
    trades: collectors.trades.result(),
    guard,
    saved,
    staleSaved: run.suite.staleSaved,
    baseline,
    history: historyOf([{ ...run, name, digest: digestOf(run, { verdict, models }) }, ...earlier]),
  };
}

/** For a run that stored its verdict and no summary. Where today's gate says otherwise, it is left out. */
export function withStoredVerdict(summary: Summary, verdict: Verdict): Summary {
  if (summary.verdict === verdict) return { ...summary, rebuilt: true };
  const text = "An earlier release gave this verdict, and did not store its reasons.";
  const reasons = verdict === "pass" ? [] : [{ verdict, kind: "stored", text }];
  return { ...summary, rebuilt: true, verdict, reasons, gate: [], baseline: null };
}
