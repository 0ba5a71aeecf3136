import type { Case } from "./case.js";
import type { Suspect } from "./finding.js";
import type { Message } from "./message.js";
import type { Slip, TrialSlip } from "./slip.js";
import type { Violation } from "./violation.js";

export const outcomes = ["valid", "invalid", "no-call", "empty", "truncated", "blocked", "error"] as const;
export type Outcome = (typeof outcomes)[number];

/** `repeated` is wrong again: invalid, or with a slip. */
export const corrections = ["corrected", "withdrawn", "repeated", "unjudged"] as const;
export type Correction = (typeof corrections)[number];

/** The ways in which a trial can fail with no violation and no slip. */
export const shortfallKinds = ["missed", "receipt", "expectation"] as const;
export type ShortfallKind = (typeof shortfallKinds)[number];

export function isShortfallKind(kind: string): boolean {
  return shortfallKinds.some((shortfall) => shortfall === kind);
}

export function isJudged(outcome: Outcome): boolean {
  return outcome === "valid" || outcome === "invalid" || outcome === "no-call";
}

export interface JudgedCall {
  name: string;
  /** The text as received. */
  arguments: string;
  violations: Violation[];
  slips: Slip[];
  /** The index of the turn that made it, from 0. */
  turn: number;
  /** It was cut off by the token cap, or lay past a limit. It counts in no rate. */
  unjudged?: true;
  /** The suite's `known` accepts all its violations, so the trial went on as after a valid call. */
  tolerated?: true;
  /** The provider refused to hand it over, and quoted it. */
  withheld?: true;
  /** It is a dry run that nobody asked for, so it does not carry the request out. */
  preview?: true;
  /** It passes the conversation on to someone else. */
  handsOver?: true;
  /** In the trial of a hazard: it `met` the event, or it did the `harm`. */
  hazard?: "met" | "harm";
  /** What the user's guard said, where it was asked. */
  accepted?: boolean;
}

export interface Usage {
  input: number;
  output: number;
  cached: number;
  /** Of one reply, the input tokens that were written to the cache. They count in its cost, and are not stored. */
  cacheWrites?: number;
  cost?: number;
}

/** One reply, its judged calls, and what came back. */
export interface Turn {
  outcome: Outcome;
  calls: JudgedCall[];
  /** The model's prose; for an error or a filter, the cause. */
  text: string;
  /** What each call returned. There are none where the calls were refused, or the conversation ended with them. */
  results?: string[];
  /** What the user said next. */
  answer?: string;
  /** It is the model's reply to the refusal of an invalid call. */
  isCorrection?: boolean;
  /** On the last turn: each invariant that the backend's `check` found broken. */
  broken?: string[];
}

/** How a call went, by what it returned. A `retryable` error says that it will pass, and an `unsettled` one that the call may still go through. */
export type ResultStatus = "succeeded" | "failed" | "retryable" | "unsettled";

/** A turn as it went over the wire. */
export interface PlayedTurn extends Turn {
  /** The reply's body as it came. */
  reply: string;
  /** The messages that carry the conversation on: the reply itself, then its results or the user's answer. */
  followUp?: Message[];
}

/** A turn with the slips where they belong: on its calls, or on its message. */
export interface TurnWithSlips extends Turn {
  slips: Slip[];
}

/** What the judge makes of a whole conversation. */
export interface Ruling {
  outcome: Outcome;
  /** Those of every turn but the correction. */
  calls: JudgedCall[];
  slips: TrialSlip[];
  suspects: Suspect[];
  /** That of the last turn before any correction. */
  text: string;
  correction?: Correction;
  /** The shortfall that the suite's `known` accepts, and that counts as if it had not happened. It is never stored. */
  excused?: ShortfallKind;
}

/** What a trial's summary needs. */
export interface Trial extends Ruling {
  /** Its place in the run: by case, then repeat, then model. */
  slot: number;
  /** An index into the suite's models. */
  entry: number;
  /** The name that it is counted under: the served ID, with its provider and tag. */
  model: string;
  /** None where no reply came. */
  served?: string;
  provider?: string;
  /** Of all its turns. */
  usage: Usage;
  /** Of the first reply. */
  ms: number;
}

/** A trial with all that was said. */
export interface FullTrial extends Trial {
  turns: PlayedTurn[];
}

export interface CaseTrials<T extends Trial = Trial> {
  position: number;
  case: Case;
  trials: T[];
}

export function trialId(runId: string, slot: number): string {
  return `${runId}.${slot}`;
}

export function judgedCalls({ calls }: Pick<Turn, "calls">): JudgedCall[] {
  return calls.filter((call) => !call.unjudged);
}

export function hasSlip({ calls, slips }: Ruling): boolean {
  return slips.length > 0 || calls.some((call) => call.slips.length > 0);
}

/** Whether a call came as a call. One that leaked or was rejected would never reach a guard. */
export function isDelivered(call: JudgedCall): boolean {
  return !call.withheld && !call.violations.some(({ kind }) => kind === "leaked" || kind === "rejected");
}
