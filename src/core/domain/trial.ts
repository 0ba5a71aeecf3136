import type { Case, Message } from "./case.js";
import type { Violation } from "./violation.js";

export const outcomes = ["valid", "invalid", "no-call", "empty", "truncated", "blocked", "error"] as const;
export type Outcome = (typeof outcomes)[number];

export const corrections = ["corrected", "withdrawn", "repeated", "unjudged"] as const;
export type Correction = (typeof corrections)[number];

export function isJudged(outcome: Outcome): boolean {
  return outcome === "valid" || outcome === "invalid" || outcome === "no-call";
}

export interface Slip {
  kind: "substituted" | "invented" | "changed" | "unit" | "wrong-tool" | "passed-through";
  path: string;
  message: string;
}

export interface JudgedCall {
  name: string;
  /** The text as received. */
  arguments: string;
  violations: Violation[];
  slips: Slip[];
  /** It was cut off by the token cap, or lay past a limit. It counts in no rate. */
  unjudged?: true;
  /** What the user's guard said, where it was asked. */
  accepted?: boolean;
}

export interface Usage {
  input: number;
  output: number;
  cached: number;
  cost?: number;
}

/** One reply, judged. */
export interface Turn {
  outcome: Outcome;
  calls: JudgedCall[];
  /** The model's prose; for an error or a filter, the cause. */
  text: string;
}

/** What a trial's summary needs. */
export interface Trial extends Turn {
  /** Its place in the run: by case, then repeat, then model. */
  slot: number;
  /** An index into the suite's models. */
  entry: number;
  /** The name that it is counted under: the served ID, with its provider and tag. */
  model: string;
  /** None where no reply came. */
  served?: string;
  provider?: string;
  correction?: Correction;
  /** Of both turns. */
  usage: Usage;
  /** Of the first reply. */
  ms: number;
}

/** A trial with all that was said. */
export interface FullTrial extends Trial {
  /** The first reply's body as it came. */
  reply: string;
  followUp?: {
    /** What was added to the case's messages. */
    messages: Message[];
    /** None while the correction turn has not been sent. */
    turn?: Turn;
    reply?: string;
  };
}

export interface CaseTrials<T extends Trial = Trial> {
  position: number;
  case: Case;
  trials: T[];
}

export function trialId(runId: string, slot: number): string {
  return `${runId}.${slot}`;
}

export function judgedCalls(turn: Turn): JudgedCall[] {
  return isJudged(turn.outcome) ? turn.calls.filter((call) => !call.unjudged) : [];
}

/** Whether a call came as a call. One that leaked or was rejected would never reach a guard. */
export function isDelivered(call: JudgedCall): boolean {
  return !call.violations.some(({ kind }) => kind === "leaked" || kind === "rejected");
}
