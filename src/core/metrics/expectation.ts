import { parentOf, valueAt } from "../base/pointer.js";
import { allowedBy, countedCalls } from "../domain/allowed.js";
import { isAskedTool, isWritten, saysWhatItAsks, type Case } from "../domain/case.js";
import type { Slip } from "../domain/slip.js";
import { judgedCalls, type Trial } from "../domain/trial.js";
import { shows } from "./saved.js";

export function hasExpectation(testCase: Case): boolean {
  return isWritten(testCase) && saysWhatItAsks(testCase);
}

/** Whether a slip is about an argument that `expect` names. */
function contradicts({ kind, path }: Slip, { asked }: Case): boolean {
  const isExtraItem = kind === "added" && Array.isArray(valueAt(asked, parentOf(path)));
  return kind === "changed" || kind === "unit" || kind === "dropped" || isExtraItem;
}

function keepsToLimits(trial: Trial, testCase: Case): boolean {
  const { never = [], calls: expected, without } = testCase.expect ?? {};
  const calls = judgedCalls(trial);
  const hasCount =
    expected === undefined || countedCalls(allowedBy(testCase), calls, ({ name }) => name).length === expected;
  return hasCount && !calls.some(({ name }) => never.includes(name)) && !(without && shows(trial, without));
}

/** Whether a judged trial did what its written case expects. A look-up on the way breaks no expectation. */
export function meetsExpectation(trial: Trial, testCase: Case): boolean {
  const { calls, outcome } = trial;
  if (testCase.expectsNoCall)
    return outcome !== "invalid" && !calls.some(({ slips }) => slips.some(({ kind }) => kind === "wrong-tool"));
  if (!keepsToLimits(trial, testCase)) return false;
  if (testCase.tool === null) return true;
  const intended = judgedCalls(trial).filter(
    (call) => isAskedTool(call.name, testCase) && call.violations.length === 0,
  );
  return intended.length > 0 && !intended.some(({ slips }) => slips.some((slip) => contradicts(slip, testCase)));
}
