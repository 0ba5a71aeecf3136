import type { Json } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import { exactlyAsked, type Request } from "../../domain/case.js";
import type { Slip } from "../../domain/slip.js";
import type { Evidence, ValidCall } from "../evidence.js";
import { sameValue } from "../same-value.js";

// A false accusation is the worst result of a check. Where the facts do not settle it, a check says nothing.

export interface CallSlip extends Slip {
  call: ValidCall;
}

/** Looks through a whole conversation for one family of slips. */
export type SlipCheck = (evidence: Evidence) => CallSlip[];

/** A check of every text and number in every call, one at a time. */
export function checkEachValue(
  check: (value: string | number, path: string, call: ValidCall, evidence: Evidence) => Omit<Slip, "path"> | undefined,
): SlipCheck {
  return (evidence) =>
    evidence.calls.flatMap((call) =>
      leavesOf(call.values).flatMap(([path, value]) => {
        const slip = (typeof value === "string" || typeof value === "number") && check(value, path, call, evidence);
        return slip ? [{ ...slip, path, call }] : [];
      }),
    );
}

/** What the case asks of this call at this place, if it asks anything. */
export function askedAt(path: string, call: ValidCall, { case: testCase }: Evidence): Json | undefined {
  return testCase?.tool === call.tool.name ? valueAt(testCase.asked, path) : undefined;
}

/** Whether the case gives this value, or one that amounts to it, for any parameter. */
export function isAskedFor(value: Json, testCase: Request | undefined): boolean {
  if (!testCase) return false;
  const meant = Object.values(testCase.notes ?? {}).flatMap(({ means }) => means ?? []);
  const asked = leavesOf([exactlyAsked(testCase), ...(testCase.further ?? [])]).map(([, leaf]) => leaf);
  return [...asked, ...meant].some((other) => sameValue(other, value));
}
