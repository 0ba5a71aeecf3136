import type { Pairs, SchemaChange } from "./comparison.js";

export interface FixResult {
  verdict: FixVerdict;
  p: number;
  /** Why a significant fall in failures is not `better`. */
  paidWith: string[];
  requests: number;
  edits: { id: string; title: string }[];
  /** The changes that refuse calls which were valid before. */
  tightened: SchemaChange[];
  /** What descriptions state, and both sides were judged by besides the schema. */
  judgedBy: SchemaChange[];
  /** The proposed system prompt, where it differs. */
  system: string | null;
  dev: { edits: string[]; failures: Shift }[];
  heldOut: Improvement;
  /** `recovery` is of the original's correction turns. */
  models: { model: string; heldOut: Improvement; recovery: { count: number; of: number } }[];
  problems: string[];
}


export type FixVerdict = "better" | "no-evidence" | "worse";

export interface Improvement {
  /** The three below together, and replies that were empty, cut off or blocked. */
  failures: Shift;
  invalid: Shift;
  slips: Shift;
  missedControls: Shift;
  /** Trials that got a reply before, and an error after. They are no pairs. */
  errors: number;
}

/** Trials on each side, and the cases that changed. */
export interface Shift extends Pairs {
  before: number;
  after: number;
  /** Trials that got a reply on both sides. */
  of: number;
}

