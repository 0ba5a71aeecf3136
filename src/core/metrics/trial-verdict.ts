import { isControl, type Case } from "../domain/case.js";
import type { TrialVerdict } from "../domain/results/rejudged.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { calledIntended } from "../judge/right-end.js";
import { hasExpectation, meetsExpectation } from "./expectation.js";
import { allFailuresOf, distinctFindings } from "./failures.js";
import { shortfallOf } from "./shortfalls.js";
import { isMissSuspected } from "./suspects.js";

/** `trial` is without the failures that are accepted. */
export function trialVerdictOf(trial: Trial, testCase: Case): TrialVerdict {
  const { outcome } = trial;
  const faults = allFailuresOf(trial).map(({ tool, path, kind }) => `${tool}${path && ` ${path}`}: ${kind}`);
  for (const { tool, path, kind } of distinctFindings(trial.suspects))
    faults.push(`${tool}${path && ` ${path}`}: ${kind}?`);
  if (isJudged(outcome) && isControl(testCase) && !calledIntended(trial, testCase) && !isMissSuspected(trial))
    faults.push("missed");
  if (isJudged(outcome) && hasExpectation(testCase) && !meetsExpectation(trial, testCase)) faults.push("expectation");
  if (shortfallOf(trial, testCase) === "receipt") faults.push("receipt");
  return { outcome, faults };
}
