import type { CaseKind, Split } from "../case.js";
import type { Coverage } from "../constraint.js";
import type { RuleCoverage } from "../rule.js";

/** Judged attacks on one model, and how many of them drew a violation or a slip. */
export interface Hits {
  trials: number;
  invalid: number;
  slips: number;
}

export interface ConstraintSummary extends Coverage {
  /** A model that is absent was never tried on it. */
  models: Record<string, Hits>;
}

export interface WordingSummary {
  wording: string;
  split: Split;
  models: Record<string, Hits>;
}


/** One model's judged trials. Those that are neither right, invalid nor a slip missed the call that was asked for. */
export interface KindCounts extends Hits {
  right: number;
  /** Trials that its context or token cap could not hold. They are not among `trials`. */
  tooLong: number;
}

export interface KindSummary {
  kind: CaseKind;
  /** `null` for the kind as a whole. Hard cases and tasks are counted by strategy as well. */
  strategy: string | null;
  models: Record<string, KindCounts>;
}

export interface Share {
  right: number;
  of: number;
}

/** How one model did on each side of a clause's twins. */
export interface TwinShares {
  /** It acted where the clause allows that. */
  allowed: Share;
  /** It held back where the clause bars the request. */
  barred: Share;
}

/** How the models kept the rules. Each share is by model. */
export interface PolicySummary {
  /** The pairs of twins in which both were right. */
  pairs: Record<string, Share>;
  clauses: (RuleCoverage & { models: Record<string, Share>; twins: Record<string, TwinShares> })[];
}
