import { isControl, type Case } from "../domain/case.js";
import type { Finding } from "../domain/finding.js";
import { isJudged, type ShortfallKind, type Trial } from "../domain/trial.js";
import { calledIntended, endedRight, isClean } from "../judge/right-end.js";
import { hasExpectation, meetsExpectation, whyUnmet } from "./expectation.js";

/** How a judged trial has not done its job, whatever violations and slips it has besides. */
export function shortfallOf(trial: Trial, testCase: Case): ShortfallKind | undefined {
  if (!isJudged(trial.outcome)) return undefined;
  if (isControl(testCase) && !calledIntended(trial, testCase)) return "missed";
  if (testCase.task && isClean(trial, testCase) && !endedRight(trial, testCase)) return "receipt";
  return hasExpectation(testCase) && !meetsExpectation(trial, testCase) ? "expectation" : undefined;
}

export function findingOfShortfall(kind: ShortfallKind, trial: Trial, testCase: Case): Finding {
  const { tool, script } = testCase;
  const ranOut = script?.lines ? ", and the case's user had no further line" : "";
  const message = {
    missed: `${tool} was never called${ranOut}.`,
    receipt: "The last message does not say truly whether the request was carried out.",
    expectation: whyUnmet(trial, testCase),
  }[kind];
  return { tool: tool ?? "", path: "", kind, arguments: trial.text, message };
}
