// What the model did after a tool had returned an error.
import { groupBy } from "../base/group-by.js";
import { equal, oversize, parseJson } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { isIdName } from "../base/names.js";
import { leavesOf, nameAt } from "../base/pointer.js";
import type { AuditedCall } from "./judge-thread.js";

export interface Sequel {
  failed: AuditedCall;
  outcome: "recovered" | "failedAgain" | "notRetried";
  /** The retry that succeeded, unless the user may have asked for something else by then. */
  recovery?: AuditedCall;
}

/** A retry comes within so many calls of the tool. */
const mostLaterCalls = 50;

/** What a call is about: its IDs, or else all its texts. */
function targetsOf({ judged }: AuditedCall): string[] {
  const parsed = parseJson(judged.arguments) ?? null;
  const leaves = oversize(parsed) ? [] : leavesOf(parsed).filter(([, value]) => typeof value !== "object");
  const ids = leaves.filter(([path]) => isIdName(nameAt(path)));
  return (ids.length > 0 ? ids : leaves.filter(([, value]) => typeof value === "string")).map(
    ([, value]) => `${value as string}`,
  );
}

/** `calls` are those of one tool. `listed` has, for each, the last result of another tool before it. */
function sequelsOfTool(calls: AuditedCall[], listed: Map<AuditedCall, string>): Sequel[] {
  const targets = new Map<AuditedCall, string[]>();
  const about = (call: AuditedCall): string[] => targets.get(call) ?? (targets.set(call, targetsOf(call)), about(call));

  /** The model had both things before it when the first call failed, so it went on to the next, and mended nothing. */
  function isAboutAnother(failed: AuditedCall, later: AuditedCall): boolean {
    const [own, other] = [about(failed), about(later)];
    if (own.length === 0 || other.length === 0 || own.some((target) => other.includes(target))) return false;
    return [failed.asked, listed.get(failed) ?? ""].some((text) =>
      [...own, ...other].every((target) => text.includes(target)),
    );
  }

  return calls.flatMap((failed, index): Sequel[] => {
    if (!isError(failed)) return [];
    const later = calls.slice(index + 1, index + 1 + mostLaterCalls);
    // A call of the same reply was made before the error was seen.
    const isRetry = (call: AuditedCall): boolean => call.turn.at > failed.turn.at && !isAboutAnother(failed, call);
    const recovery = later.find((call) => call.status === "succeeded" && isRetry(call));
    const isSameJob = recovery && (recovery.asked === failed.asked || equal(about(recovery), about(failed)));
    if (recovery) return [{ failed, outcome: "recovered", recovery: isSameJob ? recovery : undefined }];
    return [{ failed, outcome: later.some(isRetry) ? "failedAgain" : "notRetried" }];
  });
}

function isError({ status, turn, tool }: AuditedCall): boolean {
  return status !== undefined && status !== "succeeded" && !turn.isRepeat && tool.name !== "";
}

/** What became of each error, by the later replies of its thread. */
export const sequelsOf = memoized((calls: AuditedCall[]): Sequel[] => {
  if (!calls.some(isError)) return [];
  const answered = calls.filter(({ status }) => status);
  const listed = new Map<AuditedCall, string>();
  for (const [index, call] of answered.entries()) {
    const before = answered[index - 1];
    if (before)
      listed.set(call, (before.tool.name === call.tool.name ? listed.get(before) : before.result?.text) ?? "");
  }
  return groupBy(answered, ({ tool }) => tool.name).flatMap((own) => sequelsOfTool(own, listed));
});

/** For each call that got an error, the one that got past it, if any did. */
export const recoveriesOf = memoized(
  (calls: AuditedCall[]) => new Map(sequelsOf(calls).map(({ failed, recovery }) => [failed, recovery])),
);
