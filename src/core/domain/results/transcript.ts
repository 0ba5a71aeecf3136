import type { Finding } from "../finding.js";
import type { Audit } from "./audit.js";

export interface TranscriptFault extends Pick<Finding, "kind" | "path" | "message"> {
  /** The key of the signature of its group, among the audit's `groups` or its `suspects`. */
  group: string;
  isSuspect?: true;
}

/** A message, a call or a result. A `gap` stands for those that were left out, and its text says how many. */
export interface TranscriptLine {
  role: "system" | "user" | "assistant" | "call" | "result" | "gap";
  text: string;
  /** Of a call and of its result. */
  tool?: string;
  /** Of a call: its place among the replies of its thread, from 0. */
  turn?: number;
  faults?: TranscriptFault[];
  /** Of a call that repeats another: the index of that one's line. */
  repeats?: number;
  /** Of a call: it succeeded, where an earlier one had got an error. */
  recovers?: true;
  /** Of a result that is an error: the index of its group among the audit's `errors`. */
  error?: number;
}

/** One thread of a logged conversation, masked, as far as it shows a finding, a suspect or an error. */
export interface Transcript {
  file: string;
  conversation: string;
  models: string[];
  lines: TranscriptLine[];
}

/** An audit as it is stored. Only its page shows the transcripts. */
export interface FullAudit extends Audit {
  transcripts: Transcript[];
}
