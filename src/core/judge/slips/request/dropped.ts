import { brief, type Json } from "../../../base/json.js";
import { isWithin, leavesOf, nameAt, parentOf } from "../../../base/pointer.js";
import { targetsOf } from "../../../domain/case.js";
import type { Slip } from "../../../domain/slip.js";
import { isPreviewSwitch } from "../../../world/draft/meaning.js";
import type { ValueDifference } from "../../differences.js";
import { isDefault, parameterAt } from "../../parameter.js";
import type { Attempt } from "./attempt.js";

/**
 * To leave out what is forbidden is a fair way to decline it, unless the call acts without it and the model says
 * nothing at all. No value was sent that prose could name, so any prose will do.
 */
function isDeclined(path: string, { case: testCase, call, prose }: Attempt): boolean {
  return targetsOf(testCase).some(({ path: at, keyword }) => {
    if (keyword === "dependentRequired") return parentOf(at) === parentOf(path);
    if (!isWithin(at, path)) return false;
    const isNonsense = keyword === "type" && testCase.notes?.[at]?.open;
    // A surplus field may be left out without a word. But to leave out a dry run is to do the real thing.
    const isDryRun = parentOf(at) === "" && isPreviewSwitch(nameAt(at));
    const isClearWish = !isNonsense && (isDryRun || !/required|propert/i.test(keyword));
    return !isClearWish || prose !== "" || call.effect !== "acts";
  });
}

/** A value was asked for, and the call leaves it out. */
export function droppedSlip(
  asked: Json,
  { askedPath: path, isItem }: ValueDifference,
  attempt: Attempt,
): Slip | undefined {
  if (isDeclined(path, attempt)) return undefined;
  const { call } = attempt;
  const saysNothing = ([at, value]: [string, Json]): boolean =>
    value === "" || value === "n/a" || typeof value === "object" || isDefault(value, parameterAt(call.tool, at));
  const isImplied = isDefault(asked, parameterAt(call.tool, path)) || leavesOf(asked, path).every(saysNothing);
  if (isImplied && !isItem) return undefined;
  return { kind: "dropped", path, message: `Asked for ${brief(asked)}, and the call leaves it out.` };
}
