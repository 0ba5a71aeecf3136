import type { Rehearsal } from "../backend.js";
import type { UntestedTool } from "../constraint.js";
import type { Metric, Shard, Verdict } from "../run.js";
import type { MetricName } from "../suite.js";
import type { Correction, Outcome } from "../trial.js";
import type { Comparison } from "./comparison.js";
import type { ConstraintSummary, KindSummary, PolicySummary, WordingSummary } from "./coverage.js";
import type { FailedTasks, FailureGroup, GuardSummary, KnownSummary, SavedResult, SuspectGroup, Unanswered, Unjudged } from "./findings.js";
import type { History } from "./history.js";
import type { Ranking, Trade } from "./ranking.js";
import type { Rejudged } from "./rejudged.js";
import type { RunFinding } from "./run-finding.js";
import type { HazardSummary, LevelSummary } from "./tasks.js";

/** What `run --json` prints. Users' scripts read it, so fields may be added, and never changed. */
export interface Summary {
  runId: string;
  name: string;
  startedAt: string;
  /** The version of miscall that judged the trials. It is `null` for one before 0.2.0. */
  release: string | null;
  /** Set where that release stored no summary. The verdict is its own, and the rest is worked out from its trials. */
  rebuilt?: true;
  /** Set by `miscall rejudge`. */
  rejudged?: Rejudged;
  shard: Shard | null;
  verdict: Verdict;
  reasons: Reason[];
  cases: number;
  models: ModelSummary[];
  kinds: KindSummary[];
  gate: GateEntry[];
  /** Every fault, joined by cause. The most harmful come first, and of those the most frequent. */
  findings: RunFinding[];
  failures: FailureGroup[];
  slips: FailureGroup[];
  suspects: SuspectGroup[];
  failedTasks: FailedTasks[];
  levels: LevelSummary[];
  hazards: HazardSummary[];
  known: KnownSummary[];
  untested: UntestedTool[];
  /** Set where the suite has a backend. */
  backend?: Rehearsal;
policy: PolicySummary;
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
  /** What it is about: `threshold`, `suspects`, `given-up`, `unfinished`, `no-calls`, `corrections`, `families`, `untested`, `backend`, `guard`, `baseline` or `stored`. */
  kind: string;
  /** The served model or the suite's entry that it is about, if it is about one. */
  model?: string;
  /** On `unfinished`: whether the same command can go on with the run as things are. */
  canResume?: boolean;
  text: string;
}


export interface GateEntry {
  model: string;
  /** Set where these are all the trials of one of the suite's entries, and not those of a served model. */
  entry?: string;
  /** Set where the threshold is about one tool. */
  tool?: string;
  /** Set where it is about the controls of one strategy. */
  strategy?: string;
  metric: MetricName;
  threshold: number;
  rate: number | null;
  held: boolean;
  /** Set where the threshold holds, but the sample is too small to show that: the size that would, at this rate. */
  sampleNeeded?: number;
  /** The rate misses, but the model served too few of its entry's trials for that to decide. */
  tooFew?: boolean;
  /** The rate misses, but the trials that the run still lacks could make up for it. */
  couldRecover?: boolean;
  /** It holds, and would not if every suspect were a fault. */
  suspected?: boolean;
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
  /** Its requests share a start that is long enough to cache, and under a quarter of its input was read from a cache. */
  littleCached: boolean;
  latencyMs: { median: number; p95: number } | null;
  /** The time that its first replies took, added up. */
  totalMs: number;
  strict: { flavour: string; broken: Record<string, number>; notStrict: Record<string, string> } | null;
}

