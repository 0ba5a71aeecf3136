import type { Signature } from "../finding.js";
import type { GuardState, OfferedCall } from "../guard.js";
import type { KnownFailure } from "../suite.js";
import type { Outcome, TurnWithSlips } from "../trial.js";

/** Equal violations, or equal slips, with the shortest prompt that drew one. */
export interface FailureGroup extends Signature {
  /** Trials. */
  count: number;
  models: Record<string, number>;
  /** What lint finds at this place, and could explain it. */
  findings: { rule: string; message: string }[];
  example: { trial: string; model: string; prompt: string; arguments: string; message: string };
}


/** Equal suspects that rest on one fact. */
export interface SuspectGroup extends FailureGroup {
  /** The pointer of that fact in the world. */
  unknown: string;
  /** What to say, and a line for the suite that says it. */
  settle: { text: string; paste: string };
}

/** Tasks of one strategy that went wrong in one way, with the trial of the shortest prompt. */
export interface FailedTasks {
  strategy: string;
  /** The first kind of violation or slip. Otherwise `missed`, for no call, or `receipt`, for a last message that misleads. */
  cause: string;
  /** The name of the wrong walk that they took, if they took one. */
  wrong: string | null;
  /** Trials. */
  count: number;
  models: Record<string, number>;
  example: { trial: string; model: string; prompt: string; message: string; turns: TurnWithSlips[] };
}

/** Trials that were not judged, by their cause. */
export interface Unjudged {
  model: string;
  outcome: Outcome;
  cause: string;
  count: number;
  trial: string;
}

/** A written case that ended without a call. It may show which tool is missing. */
export interface Unanswered {
  caseId: string;
  prompt: string;
  replies: Record<string, string>;
}


/** What became of a failure that `hunt` saved, on one model. */
export interface SavedResult extends Signature {
  model: string;
  prompt: string;
  /**
   * `other-failure`: that one is gone, but the reply is wrong in another way.
   * `not-seen`: it came only now and then, so its absence shows little.
   */
  status: "fixed" | "not-seen" | "still-failing" | "other-failure" | "unjudged";
  failed: number;
  of: number;
  trial: string;
}


type ExampleCall = OfferedCall & { trial: string };

export interface GuardSummary extends GuardState {
  /** The models' invalid calls that it accepted. */
  reached: (Signature & { count: number; example: ExampleCall })[];
  /** The models' valid calls. */
  valid: { offered: number; refused: number; examples: ExampleCall[] };
}


/** What became of one entry of the suite's `known`. */
export interface KnownSummary extends KnownFailure {
  /** An `expired` entry is past its date, and accepts nothing. An `unmatched` one met no failure. */
  status: "accepted" | "expired" | "unmatched";
  /** What it accepted. */
  failures: FailureGroup[];
}
