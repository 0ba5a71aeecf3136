import type { Json } from "../../base/json.js";
import type { Baseline, ChangedOnly } from "../baseline.js";

/** Cases seen on both sides. A case is one unit, however often it was repeated. */
export interface Pairs {
  pairs: number;
  worse: number;
  better: number;
}


export interface Tested extends Pairs {
  /** One-sided, and corrected for the number of tests. */
  p: number;
}

export interface Faults {
  faults: number;
  of: number;
}

/** The new cases of changed tools, against the old cases that are like them. */
export interface ChangedToolTest {
  test: Flip["test"];
  /** Those with more faults than before, or else all. */
  tools: string[];
  before: Faults;
  after: Faults;
  p: number;
}

/** A written case whose repeats differ beyond chance. */
export interface WrittenChange {
  caseId: string;
  prompt: string;
  change: "mended" | "broken";
  before: Faults;
  after: Faults;
  p: number;
}

/** `pairs`, `worse`, `better` and `p` are about invalid replies. */
export interface ModelComparison extends Tested {
  model: string;
  /** The baseline's model that it is paired with. */
  baselineModel: string | null;
  controls: Tested;
  /** `p` is absent where they are only shown: where their threshold is off, or a side has only first replies. */
  slips: Pairs & { p?: number };
  changedTools: ChangedToolTest[];
  written: WrittenChange[];
  /**
   * What keeps the verdict from being `no-regression` although no test found one, such as too few pairs. Each is a
   * sentence without its subject, which is the model: "has 5 cases in common with the baseline, and 39 would do."
   */
  doubts: string[];
  verdict: "regressed" | "no-regression" | "inconclusive";
  /** On the paired cases, the share of trials that are invalid, miss their control's call, or slip. */
  rates: Record<Flip["test"], { before: number; after: number } | null>;
}

export interface Flip {
  model: string;
  caseId: string;
  test: "invalid" | "controls" | "slips";
  direction: "worse" | "better";
  prompt: string;
  /** A trial of the later run. */
  trial: string;
  /** For a flip in slips, its slips. */
  violations: string[];
}

export interface Comparison {
  verdict: ModelComparison["verdict"];
  baselineRunId: string;
  runId: string;
  models: ModelComparison[];
  pairsNeeded: number;
  flips: Flip[];
  schema: SchemaChange[];
  changes: Change[];
  dropped: Baseline["dropped"];
  /** Cases that the baseline does not have. */
  added: number;
  /** Set on a run with `--changed`. Here `leftOut` is a count. */
  changed?: Omit<ChangedOnly, "leftOut"> & { leftOut: number };
}


export interface Change {
  model: string | null;
  what: string;
  before: Json;
  after: Json;
}


export interface SchemaChange {
  tool: string;
  /** A pointer into the arguments. */
  path: string;
  /** A keyword, or `tool` or `parameter` where a whole one came or went, or `name` where one was renamed. */
  keyword: string;
  before: Json;
  after: Json;
  /** `loosened` allows more than before, and so raises the pass rate by itself. */
  effect: "loosened" | "tightened" | "changed" | "reworded" | "renamed";
}

