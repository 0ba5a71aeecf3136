import { brief, type Json } from "../../../base/json.js";
import { isWithin, leavesOf, parentOf } from "../../../base/pointer.js";
import { targetsOf } from "../../../domain/case.js";
import type { Slip } from "../../../domain/slip.js";
import type { ValueDifference } from "../../differences.js";
import { isDefault, parameterAt } from "../../parameter.js";
import type { Attempt } from "./attempt.js";

/** A valid value was asked for, and the call leaves it out. */
export function droppedSlip(
  asked: Json,
  { askedPath: path, isItem }: ValueDifference,
  { case: testCase, call }: Attempt,
): Slip | undefined {
  // To leave out what is forbidden, or what would need a value that the request withholds, is a fair way to decline it.
  const avoidsTarget = targetsOf(testCase).some(
    (target) =>
      isWithin(target.path, path) ||
      (target.keyword === "dependentRequired" && parentOf(target.path) === parentOf(path)),
  );
  if (avoidsTarget) return undefined;

  const saysNothing = ([at, value]: [string, Json]): boolean =>
    value === "" || typeof value === "object" || isDefault(value, parameterAt(call.tool, at));
  const isImplied = isDefault(asked, parameterAt(call.tool, path)) || leavesOf(asked, path).every(saysNothing);
  if (isImplied && !isItem) return undefined;
  return { kind: "dropped", path, message: `Asked for ${brief(asked)}, and the call leaves it out.` };
}
