import type { Metric, Shard, Verdict } from "../run.js";
import type { MetricName } from "../suite.js";
import type { Correction, Outcome } from "../trial.js";
import type { Comparison } from "./comparison.js";
import type { ConstraintSummary, WordingSummary } from "./coverage.js";
import type { FailureGroup, GuardSummary, SavedResult, Unanswered, Unjudged } from "./findings.js";
import type { History } from "./history.js";
import type { Ranking, Trade } from "./ranking.js";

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


export interface Reason {
  verdict: Exclude<Verdict, "pass">;
  /** What it is about: `threshold`, `given-up`, `unfinished`, `no-calls`, `corrections`, `families`, `guard` or `baseline`. */
  kind: string;
  text: string;
}


export interface GateEntry {
  model: string;
  /** Set where the threshold is one tool's own. */
  tool?: string;
  metric: MetricName;
  threshold: number;
  rate: number | null;
  held: boolean;
  /** Set where the threshold holds, but the sample is too small to show that: the size that could. */
  sampleNeeded?: number;
}


export interface ModelSummary {
  /** The served ID, with ` via PROVIDER` and ` [LABEL]` where there are any. */
  model: string;
  /** `null` for the trials of a requested model that got no reply. */
  served: string | null;
  provider: string | null;
  requested: string[];
  /** The names of the suite's entries that it answered for. */
  entries: string[];
  family: string;
  outcomes: Record<Outcome, number>;
  corrections: Record<Correction, number>;
  metrics: Record<MetricName, Metric>;
  tokens: { input: number; output: number; cached: number };
  cost: number | null;
  latencyMs: { median: number; p95: number } | null;
  strict: { flavour: string; broken: Record<string, number>; notStrict: Record<string, string> } | null;
}

