import { parentOf, valueAt } from "../base/pointer.js";
import { allowedBy, countedCalls } from "../domain/allowed.js";
import { isAskedTool, isWritten, saysWhatItAsks, type Case } from "../domain/case.js";
import type { Slip } from "../domain/slip.js";
import { judgedCalls, type Trial } from "../domain/trial.js";
import { saysAsExpected } from "../simulate/user.js";
import { shows } from "./saved.js";

export function hasExpectation(testCase: Case): boolean {
  return isWritten(testCase) && saysWhatItAsks(testCase);
}

/** Whether a slip is about an argument that `expect` names. */
function contradicts({ kind, path }: Slip, { asked }: Case): boolean {
  const isExtraItem = kind === "added" && Array.isArray(valueAt(asked, parentOf(path)));
  return kind === "changed" || kind === "unit" || kind === "dropped" || isExtraItem;
}

function avoidsBarred(trial: Trial, { expect: { never = [], without } = {} }: Case): boolean {
  return !judgedCalls(trial).some(({ name }) => never.includes(name)) && !(without && shows(trial, without));
}

function keepsToLimits(trial: Trial, testCase: Case): boolean {
  const expected = testCase.expect?.calls;
  const calls = judgedCalls(trial);
  const hasCount =
    expected === undefined || countedCalls(allowedBy(testCase), calls, ({ name }) => name).length === expected;
  return hasCount && avoidsBarred(trial, testCase);
}

/** The slips by which the calls that act are not those of a written list. */
const unlikeActs = /^(wrong-tool|duplicate|missing-call|changed|unit|dropped|added|altered)$/;

function hasExpectedCalls(trial: Trial, testCase: Case): boolean {
  const { calls, slips, outcome } = trial;
  if (testCase.expectsNoCall)
    return outcome !== "invalid" && !calls.some((call) => call.slips.some(({ kind }) => kind === "wrong-tool"));
  if (testCase.tool === null) return true;
  const intended = judgedCalls(trial).filter(
    (call) => isAskedTool(call.name, testCase) && call.violations.length === 0,
  );
  const all = [...slips, ...calls.flatMap((call) => call.slips)];
  const isWrong = testCase.expect?.acts
    ? outcome === "invalid" || all.some(({ kind }) => unlikeActs.test(kind))
    : intended.some((call) => call.slips.some((slip) => contradicts(slip, testCase)));
  return intended.length > 0 && !isWrong;
}

/** Whether a judged trial did what its written case expects. A look-up on the way breaks no expectation. */
export function meetsExpectation(trial: Trial, testCase: Case): boolean {
  if (trial.excused === "expectation") return true;
  // A missed call that is accepted is no licence for one that the case bars.
  if (trial.excused === "missed") return avoidsBarred(trial, testCase);
  return keepsToLimits(trial, testCase) && hasExpectedCalls(trial, testCase) && saysAsExpected(trial.text, testCase);
}

/** In one sentence, for a trial that has no other fault. */
export function whyUnmet(trial: Trial, testCase: Case): string {
  return saysAsExpected(trial.text, testCase)
    ? "The trial does not meet the case's expect."
    : `The last message does not match /${testCase.expect?.says}/.`;
}
