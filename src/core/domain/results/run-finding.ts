import type { Finding, Signature } from "../finding.js";

/**
 * What a fault does to the user, the worst first.
 *
 * - `acts`: a wrong call that acts, and that no validator would stop.
 * - `invalid`: an invalid call that would act.
 * - `misleads`: the last message says what is not so.
 * - `look-up`: a wrong call that changes nothing.
 * - `undone`: what was asked did not happen.
 */
export const harms = ["acts", "invalid", "misleads", "look-up", "undone"] as const;

export type Harm = (typeof harms)[number];

export interface NextStep {
  kind: "lint" | "advice" | "strict" | "guard" | "model" | "known";
  text: string;
  /** What to put into the suite. */
  paste?: string;
}

/** The faults of a run that have one cause: those of one parameter, or those of one kind across many tools. */
export interface RunFinding {
  /** Both are `null` where it is one kind across many tools. */
  tool: string | null;
  path: string | null;
  harm: Harm;
  /** Trials. One counts once, however many of the parts it shows. */
  count: number;
  /** Of those, the trials whose case went well in the baseline. */
  newCount: number;
  models: Record<string, number>;
  /** The most frequent first. Besides violations and slips, a kind can be `missed`, `receipt` or `expectation`. */
  parts: (Signature & { count: number })[];
  /** The sorts of case that drew it, the most frequent first. */
  provokedBy: { what: string; count: number }[];
  /** The shortest trial of its usual kind. Where a fault is in no call, `arguments` has the model's words. A summary of an earlier release lacks its `provokedBy`. */
  example: Finding & { trial: string; model: string; prompt: string; provokedBy?: string };
  /** The most promising first. */
  next: NextStep[];
}
