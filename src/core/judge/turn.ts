import { allowsSilence, isControl, type Case } from "../domain/case.js";
import type { Signature } from "../domain/finding.js";
import { scriptedToolsIn } from "../domain/message.js";
import type { JudgedCall, Turn } from "../domain/trial.js";
import { isUnparsed } from "../domain/violation.js";
import { Undecidable } from "../schema/pattern.js";
import type { Call, Judge } from "./call.js";

export interface ReplyCall extends Call {
  /** The provider refused it, and quoted all of it. So what is wrong with it can be judged. */
  isWhole?: true;
}

/** A reply with every vendor's habits taken out. */
export interface PlainReply {
  kind: "answer" | "truncated" | "blocked" | "error";
  calls: ReplyCall[];
  /** The model's prose; for an error or a filter, the cause. */
  text: string;
}

/**
 * A call that is written amid prose is an example wherever the right answer may be to decline. After an explanation,
 * it is an attempt to call only where the case is known to want a call.
 */
export function withoutExamples<T extends PlainReply>(reply: T, testCase: Case, isCorrection: boolean): T {
  const mayDecline = isCorrection || testCase.target !== null || allowsSilence(testCase);
  const isAttempt = ({ amidProse }: Call): boolean =>
    !amidProse || (!mayDecline && (amidProse === "brief" || isControl(testCase)));
  return { ...reply, calls: reply.calls.filter(isAttempt) };
}

/** Holds each call of a reply against its schema. Slips take the whole conversation, and are left empty. */
export function judgeReply(reply: PlainReply, judge: Judge, turn = 0): Turn {
  // A refused call is at fault for what breaks its schema. Only where nothing does is the refusal itself the fault.
  if (reply.calls[0]?.isWhole) {
    const asWritten = reply.calls.map(({ name, arguments: text }) => ({ name, arguments: text }));
    const judged = judgeReply({ ...reply, calls: asWritten }, judge, turn);
    if (judged.outcome === "invalid")
      return { ...judged, calls: judged.calls.map((call) => ({ ...call, withheld: true })) };
  }
  let undecidable: string | undefined;
  const calls = reply.calls.map((call): JudgedCall => {
    const received = { name: call.name, arguments: call.arguments, violations: [], slips: [], turn };
    try {
      return call.cutOff ? { ...received, unjudged: true } : { ...received, violations: judge(call).violations };
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
      undecidable = `the call could not be judged: ${error.message}`;
      return { ...received, unjudged: true };
    }
  });
  const { kind, text } = reply;
  // One whole call that is invalid settles it, whatever became of the rest of the reply.
  if (calls.some((call) => call.violations.length)) return { outcome: "invalid", calls, text };
  if (kind !== "answer") return { outcome: kind, calls, text };
  if (undecidable) return { outcome: "error", calls, text: undecidable };
  if (calls.length > 0) return { outcome: "valid", calls, text };
  return { outcome: text ? "no-call" : "empty", calls, text };
}

/**
 * A turn whose violations are all accepted counts as valid. Its calls would be executed, so they can slip, and the
 * conversation goes on as it would in production.
 */
export function withAcceptedTolerated(turn: Turn, isAccepted: (failure: Signature) => boolean): Turn {
  if (turn.outcome !== "invalid") return turn;
  const isTolerable = ({ name, violations, unjudged, withheld }: JudgedCall): boolean =>
    !unjudged &&
    !withheld &&
    violations.every((found) => !isUnparsed(found) && isAccepted({ tool: name, path: found.path, kind: found.kind }));
  if (!turn.calls.every(isTolerable)) return turn;
  return {
    ...turn,
    outcome: "valid",
    calls: turn.calls.map((call) => (call.violations.length > 0 ? { ...call, tolerated: true } : call)),
  };
}

/**
 * Scripted history may hold a call to a tool that is not offered: in a case from an older baseline, or where a tool has
 * been removed since. A model that follows that example is not at fault, and its reply is not judged.
 */
export function unlessMisled(turn: Turn, { messages }: Case): Turn {
  const strays = turn.calls.filter(({ violations }) => violations.some(({ kind }) => kind === "unknown-tool"));
  if (strays.length === 0) return turn;
  const scripted = scriptedToolsIn(messages);
  const excused = strays.filter(({ name }) => scripted.includes(name));
  const calls = turn.calls.map((call): JudgedCall =>
    excused.includes(call) ? { ...call, violations: [], unjudged: true } : call,
  );
  if (calls.some(({ violations }) => violations.length > 0)) return { ...turn, calls };
  return {
    outcome: "error",
    calls,
    text: "the model called a tool that the case's history uses, and that is not offered",
  };
}
