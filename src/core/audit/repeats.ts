import { memoized } from "../base/memoized.js";
import { callKeyOf } from "../world/calls.js";
import { valuesOfCall } from "../world/conversation.js";
import type { AuditedCall } from "./judge-thread.js";
import type { JudgedConversation } from "./judged.js";
import { recoveriesOf } from "./sequels.js";

/** What a reader needs to check a `loop` or a `duplicate`. */
export interface Repeat {
  earlier: AuditedCall;
  /** The call that got past the earlier one's error. */
  recovery?: { call: AuditedCall; isCorrected: boolean };
}

export const isRepeatKind = (kind: string): boolean => kind === "loop" || kind === "duplicate";

const isRepeat = ({ judged }: AuditedCall): boolean => judged.slips.some(({ kind }) => isRepeatKind(kind));

function keyOf({ tool, judged }: AuditedCall): string {
  if (judged.unjudged || judged.violations.length > 0) return judged.arguments;
  return callKeyOf({ tool, values: valuesOfCall(judged) });
}

function repeatsAmong(calls: AuditedCall[]): [AuditedCall, Repeat][] {
  if (!calls.some(isRepeat)) return [];
  const recoveries = recoveriesOf(calls);
  const latest = new Map<string, AuditedCall>();
  return calls.flatMap((call): [AuditedCall, Repeat][] => {
    const key = keyOf(call);
    const earlier = latest.get(key);
    latest.set(key, call);
    if (!earlier || !isRepeat(call)) return [];
    const later = recoveries.get(earlier);
    return [[call, { earlier, recovery: later && { call: later, isCorrected: keyOf(later) !== key } }]];
  });
}

/** By each call that the judge has charged as a repeat. */
export const repeatsIn = memoized(
  ({ threads }: JudgedConversation) => new Map(threads.flatMap(({ calls }) => repeatsAmong(calls))),
);
