import type { Coverage, Split } from "../case.js";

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

