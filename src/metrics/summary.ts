import { slotsOf, type Run, type RunEntry, type Shard, type Verdict } from "../domain/run.js";
import type { CaseTrials } from "../domain/trial.js";
import { readTools } from "../schema/tools.js";
import { comparisonCollector, comparisonReasons, type Comparison } from "./compare.js";
import { constraintCollector, wordingCollector, type ConstraintSummary, type WordingSummary } from "./exercised.js";
import { failureCollector, type FailureGroup } from "./failures.js";
import { familyFinder } from "./family.js";
import { gateOf, type GateEntry } from "./gate.js";
import { guardCollector, guardReasons, type GuardSummary } from "./guard.js";
import { digestOf, historyOf, type History } from "./history.js";
import { modelCollector, type ModelSummary } from "./models.js";
import { unansweredCollector, unjudgedCollector, type Unanswered, type Unjudged } from "./notes.js";
import { rankingCollector, tradeCollector, type Ranking, type Trade } from "./ranking.js";
import { savedResults, type SavedResult } from "./saved.js";
import { reasonsOf, verdictOf, type Reason } from "./verdict.js";

/** What `run --json` prints. Users' scripts read it, so fields may be added, and never changed. */
export interface Summary {
  runId: string;
  name: string;
  startedAt: string;
  shard: Shard | null;
  verdict: Verdict;
  reasons: Reason[];
  cases: number;
  models: ModelSummary[];
  gate: GateEntry[];
  failures: FailureGroup[];
  slips: FailureGroup[];
  unjudged: Unjudged[];
  unanswered: Unanswered[];
  constraints: ConstraintSummary[];
  wordings: WordingSummary[];
  ranking: { models: Ranking; families: Ranking };
  trades: Trade[];
  guard: GuardSummary | null;
  saved: SavedResult[];
  staleSaved: string[];
  baseline: Comparison | null;
  history: History[];
}

/** Reads the cases once, and keeps none of them. `runs` are all those in the database, the newest first. */
export function summarize(run: Run, groups: Iterable<CaseTrials>, runs: RunEntry[]): Summary {
  const tools = readTools(run.suite.tools);
  const collectors = {
    rows: modelCollector(run, tools),
    failures: failureCollector(run.id, "violations"),
    slips: failureCollector(run.id, "slips"),
    unjudged: unjudgedCollector(run.id),
    unanswered: unansweredCollector(),
    constraints: constraintCollector(run.coverage),
    wordings: wordingCollector(),
    models: rankingCollector((trial) => trial.model, run.suite.repeats),
    families: rankingCollector(familyFinder(run.suite), 1),
    trades: tradeCollector(),
    guard: guardCollector(run),
    ...(run.baseline && { baseline: comparisonCollector(run.baseline, run) }),
  };
  const saved: SavedResult[] = [];
  let [cases, unsent] = [0, 0];
  for (const { position, case: one, trials } of groups) {
    const planned = slotsOf(run, position, one).length;
    unsent += planned - trials.length;
    saved.push(...savedResults(run.id, one, trials));
    if (planned === 0 || one.saved) continue;
    cases++;
    for (const collector of Object.values(collectors)) collector.add(one, trials);
  }

  const rows = collectors.rows.result();
  const models = rows.map(({ summary }) => summary);
  const gate = gateOf(rows, run.suite);
  const guard = collectors.guard.result();
  const baseline = collectors.baseline?.result() ?? null;
  const reasons = [
    ...reasonsOf(run, rows, gate, unsent),
    ...guardReasons(run, guard),
    ...(baseline ? comparisonReasons(baseline) : []),
  ];
  const verdict = verdictOf(reasons);
  const { name } = run.suite;
  const earlier = runs.slice(runs.findIndex(({ id }) => id === run.id) + 1).filter((other) => other.name === name);
  return {
    runId: run.id,
    name,
    startedAt: run.startedAt,
    shard: run.shard ?? null,
    verdict,
    reasons,
    cases,
    models,
    gate,
    failures: collectors.failures.result(),
    slips: collectors.slips.result(),
    unjudged: collectors.unjudged.result(),
    unanswered: collectors.unanswered.result(),
    constraints: collectors.constraints.result(),
    wordings: collectors.wordings.result(),
    ranking: { models: collectors.models.result(), families: collectors.families.result() },
    trades: collectors.trades.result(),
    guard,
    saved,
    staleSaved: run.suite.staleSaved,
    baseline,
    history: historyOf([{ ...run, name, digest: digestOf(run, { verdict, models }) }, ...earlier]),
  };
}
