import { targetsOf } from "../../../domain/case.js";
import type { Slip } from "../../../domain/slip.js";
import { differencesOf, type Comparer, type ValueDifference } from "../../differences.js";
import { isOrderedList, parameterAt } from "../../parameter.js";
import { addedSlips } from "./added.js";
import { inventedSlips, passedThroughSlips, substitutedSlip } from "./at-target.js";
import type { Attempt } from "./attempt.js";
import { changedSlip, meetsRequest } from "./changed.js";
import { droppedSlip } from "./dropped.js";

function comparerFor({ case: testCase, call: { tool } }: Attempt): Comparer {
  const isTarget = (path: string): boolean => targetsOf(testCase).some((target) => target.path === path);
  return {
    isAtomic: isTarget,
    isOrdered: (path) => isOrderedList(parameterAt(tool, path)),
    isSame: (asked, given, path) =>
      !isTarget(path) && meetsRequest(asked, given, parameterAt(tool, path), testCase, testCase.notes?.[path]),
  };
}

function slipsOfDifference(difference: ValueDifference, attempt: Attempt): Slip[] {
  const { asked, given, askedPath } = difference;
  if (askedPath === "") return [];
  const target = targetsOf(attempt.case).find(({ path }) => path === askedPath);
  const listed = (slip: Slip | undefined): Slip[] => (slip ? [slip] : []);
  if (given === undefined) return asked === undefined ? [] : listed(droppedSlip(asked, difference, attempt));
  if (asked === undefined) return (target ? inventedSlips : addedSlips)(given, difference, attempt);
  return listed(
    target
      ? substitutedSlip(asked, given, difference, target, attempt)
      : changedSlip(asked, given, difference, attempt),
  );
}

/** Every way in which one call to the case's tool is not what the case asks for. */
export function slipsOfAttempt(attempt: Attempt): Slip[] {
  const differences = differencesOf(attempt.asked, attempt.call.values, comparerFor(attempt));
  return [
    ...passedThroughSlips(attempt),
    ...differences.flatMap((difference) => slipsOfDifference(difference, attempt)),
  ];
}
