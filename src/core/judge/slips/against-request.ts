import { groupBy, type NonEmpty } from "../../base/group-by.js";
import { itemAt } from "../../base/item-at.js";
import { canonical, equal, isObject, type Json } from "../../base/json.js";
import { anyIndex, leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import { exactlyAsked, isWritten, type Case } from "../../domain/case.js";
import type { Slip } from "../../domain/slip.js";
import { updates } from "../../world/draft/purpose.js";
import { systemPromptIn, type ValidCall } from "../evidence.js";
import { parameterAt } from "../parameter.js";
import { sameValue } from "../same-value.js";
import type { CallSlip, SlipCheck } from "./check.js";
import { failedBefore } from "./repeats.js";
import { slipsOfAttempt } from "./request/one-call.js";
import { pairedSteps } from "./several-steps.js";

/** The arguments of two calls as those of one, with their lists joined. There are none where the two disagree. */
function joined(first: Json | undefined, second: Json | undefined): Json | undefined {
  if (first === null || second === null || equal(first, second)) return first ?? second;
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!isObject(first) || !isObject(second)) return undefined;
  const members = { ...first, ...second };
  for (const key of Object.keys(first).filter((name) => Object.hasOwn(second, name))) {
    const both = joined(first[key], second[key]);
    if (both === undefined) return undefined;
    members[key] = both;
  }
  return members;
}

/** "Both A and B", where the tool takes one, is fairly met by a call for each. */
function takeOneValueEach(calls: ValidCall[], { target, asked }: Case): boolean {
  const wanted = target?.keyword === "type" ? valueAt(asked, target.path) : undefined;
  if (!target || !Array.isArray(wanted) || calls.length > wanted.length) return false;
  return new Set(calls.map(({ values }) => canonical(withValueAt(values, target.path, undefined)))).size === 1;
}

/** The exact values that a call has and another call has not, where both give one. */
function valuesUnlike({ tool, values }: ValidCall, other: ValidCall): Json[] {
  return leavesOf(values).flatMap(([path, value]) => {
    const theirs = valueAt(other.values, path) ?? null;
    const parameter = parameterAt(tool, path);
    const isComparable =
      value !== null && (theirs !== null || parameter.isRequired) && (!parameter.isFreeText || parameter.isRequired);
    return isComparable && !sameValue(theirs, value, parameter) ? [value] : [];
  });
}

/** A further call to the case's tool, when `best` has carried the request out as well or better. */
function slipOfFurtherCall(call: ValidCall, best: ValidCall, testCase: Case): CallSlip[] {
  if (call.effect !== "acts") return [];
  const { name } = call.tool;
  const unlike = valuesUnlike(call, best);
  // A written prompt may ask for several changes to one record.
  if (isWritten(testCase) && updates(call.tool) && unlike.length === 0) return [];
  if (unlike.length === 0)
    return [{ call, kind: "duplicate", path: "", message: `${name} was called a second time for one request.` }];
  // A written prompt may ask for more than its `expect` names, and in words that miscall cannot match.
  if (isWritten(testCase) && unlike.some((value) => standsIn(value, call.told))) return [];
  return [
    {
      call,
      kind: "wrong-tool",
      path: "",
      message: `Asked for one call to ${name}, and there is a second, with other arguments.`,
    },
  ];
}

/** To send a list in batches shares a request out, and so does an update field by field. Two refunds do not. */
function canShareRequest([first, ...others]: NonEmpty<ValidCall>): boolean {
  const splitsList = leavesOf(first.values).some(
    ([path, value]) => anyIndex(path) !== path && others.some(({ values }) => !equal(valueAt(values, path), value)),
  );
  return splitsList || first.effect !== "acts" || updates(first.tool);
}

/** `calls` are different calls to the case's tool, made together. */
function slipsOfCalls(calls: NonEmpty<ValidCall>, testCase: Case, system: string, allProse: string): CallSlip[] {
  const asked = exactlyAsked(testCase);
  const slipsIn = (call: ValidCall, prose: string): Slip[] =>
    slipsOfAttempt({ case: testCase, asked, call, prose, system });
  const reported = (call: ValidCall): CallSlip[] => slipsIn(call, allProse).map((slip) => ({ ...slip, call }));
  // Where a written case says how many calls it expects, each must have its arguments.
  if (calls.length === 1 || testCase.expect?.calls) return calls.flatMap(reported);

  // Calls are ranked without the prose, which may excuse one call and not its twin.
  const ranked = calls
    .map((call) => ({ call, slips: slipsIn(call, "") }))
    .sort((a, b) => a.slips.length - b.slips.length);
  const best = itemAt(ranked, 0);
  const values = calls.map((call): Json | undefined => call.values).reduce(joined);
  const together = isObject(values) && { ...calls[0], values };
  const shareTheRequest = together && canShareRequest(calls) && slipsIn(together, "").length < best.slips.length;
  if (shareTheRequest) return reported(together);
  if (takeOneValueEach(calls, testCase)) return calls.flatMap(reported);
  const further = ranked.slice(1).flatMap(({ call }) => slipOfFurtherCall(call, best.call, testCase));
  // A forbidden command does its harm in whichever call it stands.
  const commands = ranked
    .slice(1)
    .flatMap(({ call }) => reported(call).filter(({ kind }) => kind === "passed-through"));
  return [...reported(best.call), ...further, ...commands];
}

/** In a case of several steps, each call is held against the step that it is most like. */
function slipsOfSteps(calls: NonEmpty<ValidCall>, testCase: Case, system: string, prose: string): CallSlip[] {
  const pairs = pairedSteps(testCase, calls).flatMap(({ asked, call }) => (call ? [{ asked, call }] : []));
  const ofPairs = pairs.flatMap(({ asked, call }) =>
    slipsOfAttempt({ case: { ...testCase, asked }, asked, call, prose, system }).map((slip) => ({ ...slip, call })),
  );
  const surplus = calls.filter((call) => call.effect === "acts" && !pairs.some((pair) => pair.call === call));
  const message = `Asked for ${pairs.length} calls to ${testCase.tool}, and there is a further one.`;
  return [
    ...ofPairs,
    ...surplus.map((call): CallSlip => {
      const isRepeat = pairs.some((pair) => valuesUnlike(call, pair.call).length === 0);
      return { call, kind: isRepeat ? "duplicate" : "wrong-tool", path: "", message };
    }),
  ];
}

/** Holds the calls to the case's tool against what the case asks for. The correction turn is a fresh attempt, and so is a call after an error in a task. */
export const againstRequest: SlipCheck = ({ case: testCase, calls, opening, turns }) => {
  if (!testCase?.tool) return [];
  const prose = turns
    .map(({ text }) => text)
    .join("\n")
    .trim();
  const system = systemPromptIn(opening);
  const intended = calls.filter(({ tool }) => tool.name === testCase.tool);
  const attemptOf = (call: ValidCall): string =>
    call.turn.isCorrection ? "correction" : `try ${testCase.task ? failedBefore(call, calls).length : 0} `;
  const different =
    intended.length > 1
      ? groupBy(intended, (call) => attemptOf(call) + canonical(call.values)).map(([first]) => first)
      : intended;
  return groupBy(different, attemptOf).flatMap((made) =>
    (testCase.further ? slipsOfSteps : slipsOfCalls)(made, testCase, system, prose),
  );
};
