import type { Finding, Signature } from "../finding.js";
import type { Unread } from "../log.js";
import type { Metric, Verdict } from "../run.js";
import type { KnownFailure } from "../suite.js";
import type { KnownSummary, SuspectGroup } from "./findings.js";

/** What `audit --json` prints. Users' scripts read it, so fields may be added, and never changed. */
export interface Audit {
  auditId: string;
  startedAt: string;
  files: string[];
  verdict: Verdict;
  /** Why too little was judged for a pass. With a finding, the verdict is `fail` all the same. */
  doubts: string[];
  conversations: number;
  calls: number;
  /** Calls with at least one finding. */
  faultyCalls: number;
  /** Calls whose tool has no known schema. They are judged only for what needs none. */
  callsWithoutSchema: number;
  /** Calls whose arguments or name the log lacks. They are not judged. */
  unjudgedCalls: number;
  /** Those among them that lack their name. */
  namelessCalls: number;
  /** Calls before which the log lacks content, so that no ID in them can be called invented. */
  callsAfterGaps: number;
  /** Those that were read, and those that were not. */
  records: number;
  unread: number;
  /** The first of them. */
  unreadPlaces: Unread[];
  models: (Rates & { model: string })[];
  tools: (Rates & { tool: string })[];
  /** In UTC. */
  days: (Rates & { day: string })[];
  /** Equal findings, the most harmful first. Their counts are exact, even where `findings` is cut short. */
  groups: AuditGroup[];
  findings: AuditFinding[];
  /** What would be findings, but for a fact that the world lacks. They have no say in the verdict. */
  suspects: AuditSuspect[];
  known: (KnownFailure & { status: KnownSummary["status"]; count: number })[];
  /** The most frequent first. They are leads, and no findings. */
  errors: ErrorGroup[];
  chains: Chain[];
  unserved: Unserved[];
}

export const auditMetricNames = ["passRate", "enumEscape", "requiredOmission", "unknownProperty", "slips", "errors"] as const;
export type AuditMetricName = (typeof auditMetricNames)[number];

export interface Rates {
  calls: number;
  /** Each is a share of calls. `errors` is that of the results. */
  metrics: Record<AuditMetricName, Metric>;
}

export interface AuditFinding extends Finding {
  model: string;
  file: string;
  conversation: string;
  /** The call's place among the replies of its thread, from 0. */
  turn: number;
  /** What the user had last said. It is cut short, as the arguments are. */
  request: string;
  /** Of a `loop` or a `duplicate`: the call that it repeats, and what that returned. */
  earlier?: { turn: number; result: string };
  /** Of a `loop`: the call that got past the error, if one did. It is `corrected` where its arguments are others. */
  recovery?: { turn: number; arguments: string; corrected: boolean };
}

export interface AuditGroup extends Signature {
  count: number;
  /** One call may have the same fault in several items of a list. */
  calls: number;
  /** Whether the tool changes something. */
  acts: boolean;
  models: Record<string, number>;
  example: AuditFinding;
}

export type AuditSuspect = AuditGroup & Pick<SuspectGroup, "unknown" | "settle">;

/** The errors of one tool that say the same. */
export interface ErrorGroup {
  tool: string;
  /** With `*` for each value. */
  message: string;
  count: number;
  conversations: number;
  /** A later reply called the tool, and that worked. The three add up to `count`. */
  recovered: number;
  /** Later replies called it, and got only errors. */
  failedAgain: number;
  notRetried: number;
  example: Pick<AuditFinding, "arguments" | "file" | "conversation" | "turn"> & { result: string };
}

/** Calls in which each takes a value from the result of the one before, with no word from the user between. */
export interface Chain {
  tools: string[];
  conversations: number;
  /** For each call but the first, where it takes that value. */
  flows: { path: string; example: string }[];
  /** The replies that one combined tool would have saved, over all conversations. */
  turnsSaved: number;
}

export interface Unserved {
  request: string;
  file: string;
  conversation: string;
  /** The words that like requests share. Those of one group stand together, the largest group first. */
  group: string;
  endedIn: "no-call" | "hand-over";
  reply: string;
}
