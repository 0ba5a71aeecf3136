import { memoized } from "../../core/base/memoized.js";
import type { Case } from "../../core/domain/case.js";
import type { Suite } from "../../core/domain/suite.js";
import type { FullTrial } from "../../core/domain/trial.js";
import { taskFailureOf } from "../../core/metrics/failed-tasks.js";
import { isUndecided } from "../../core/metrics/suspects.js";
import { readTools } from "../../core/schema/tools.js";
import { worldOf } from "../../core/world/describe.js";
import { rowChangesOf } from "./row-changes.js";
import type { Departure } from "./shown.js";
import { stepsBeside } from "./steps.js";

const worldOfSuite = memoized((suite: Suite) => worldOf(readTools(suite.tools), suite));

const mostChanges = 40;

function aboutChanges(count: number, { onBackend }: Case): string {
  const remarks = [
    count === 0 && "No row changes, on either way.",
    count > mostChanges && `These are the first ${mostChanges} of ${count} changes.`,
    onBackend && "This is by miscall's simulation. The trial ran on your backend, whose rows may differ.",
  ];
  return remarks.filter((remark) => typeof remark === "string").join(" ");
}

/** There is none but for a failed task that says what is right. */
export function departureOf(testCase: Case, trial: FullTrial, suite: Suite): Departure | undefined {
  if (testCase.right === undefined || !taskFailureOf(trial, testCase) || isUndecided(trial, testCase)) return undefined;
  const changes = rowChangesOf(testCase, trial, worldOfSuite(suite));
  return {
    ...stepsBeside(testCase, trial),
    changes: changes.slice(0, mostChanges),
    aboutChanges: aboutChanges(changes.length, testCase),
  };
}
