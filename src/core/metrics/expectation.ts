import { parentOf, valueAt } from "../base/pointer.js";
import { isWritten, saysWhatItAsks, type Case } from "../domain/case.js";
import type { Slip } from "../domain/slip.js";
import { judgedCalls, type Trial } from "../domain/trial.js";

export function hasExpectation(testCase: Case): boolean {
  return isWritten(testCase) && saysWhatItAsks(testCase);
}

/** Whether a slip is about an argument that `expect` names. */
function contradicts({ kind, path }: Slip, { asked }: Case): boolean {
  const isExtraItem = kind === "added" && Array.isArray(valueAt(asked, parentOf(path)));
  return kind === "changed" || kind === "unit" || kind === "dropped" || isExtraItem;
}

/** Whether a judged trial did what its written case expects. A look-up on the way breaks no expectation. */
export function meetsExpectation(trial: Trial, testCase: Case): boolean {
  const { calls, outcome } = trial;
  if (testCase.expectsNoCall)
    return outcome !== "invalid" && !calls.some(({ slips }) => slips.some(({ kind }) => kind === "wrong-tool"));
  const intended = judgedCalls(trial).filter((call) => call.name === testCase.tool && call.violations.length === 0);
  return intended.length > 0 && !intended.some(({ slips }) => slips.some((slip) => contradicts(slip, testCase)));
}
