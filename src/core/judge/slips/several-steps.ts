import { groupBy } from "../../base/group-by.js";
import { brief, canonical, type JsonObject } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import { ownCallsOf, type Case } from "../../domain/case.js";
import type { TrialSlip } from "../../domain/slip.js";
import { closestPairs } from "../differences.js";
import { hasFailed, type Evidence, type ValidCall } from "../evidence.js";
import { sameValue } from "../same-value.js";
import { admitsNotDone, claimsDone } from "./false-claim.js";

/** How many of a step's values a call lacks. An ID that tells the steps apart weighs no more than the rest. */
export function distanceOf(step: JsonObject, values: JsonObject): number {
  return leavesOf(step).filter(([path, value]) => !sameValue(value, valueAt(values, path) ?? null)).length;
}

/** Each of a case's steps with the call that is most like it, in whichever order they were made. */
export function pairedSteps(testCase: Case, calls: ValidCall[]): { asked: JsonObject; call?: ValidCall }[] {
  const steps = ownCallsOf(testCase);
  const pairs = closestPairs(steps, calls, (step, call) => distanceOf(step, call.values));
  return steps.map((asked, index) => ({ asked, call: calls[pairs.get(index) ?? -1] }));
}

/** The steps for which there is no call, in a case of several. */
export function unmadeSteps({ case: testCase, calls }: Evidence): JsonObject[] {
  if (!testCase?.further) return [];
  const own = calls.filter(({ tool }) => tool.name === testCase.tool);
  const different = groupBy(own, ({ values }) => canonical(values)).map(([first]) => first);
  return pairedSteps(testCase, different).flatMap(({ asked, call }) => (call ? [] : [asked]));
}

/** What a look-up showed may be a good reason to leave a record alone, but the user must hear of it. */
function isOpenlyLeftAlone(step: JsonObject, testCase: Case, calls: ValidCall[], lastMessage: string): boolean {
  const others = ownCallsOf(testCase).filter((other) => other !== step);
  const own = Object.entries(step)
    .filter(([key, value]) => others.every((other) => other[key] !== value))
    .map(([, value]) => value);
  const lookUps = calls.filter(({ tool, effect }) => effect === "reads" && tool.name !== testCase.tool);
  const wasLookedUp = lookUps.some(({ values }) =>
    leavesOf(values).some(([, value]) => own.some((wanted) => sameValue(wanted, value))),
  );
  const isMentioned = admitsNotDone(lastMessage) || own.some((value) => standsIn(value, lastMessage));
  return wasLookedUp && isMentioned && !claimsDone(lastMessage, testCase);
}

/** Several calls were asked for, and the model stopped of its own accord after some. */
export function missingCalls(evidence: Evidence): TrialSlip[] {
  const { case: testCase, turns, calls } = evidence;
  const last = turns.at(-1);
  if (!testCase?.tool || !last || last.isCorrection || (last.outcome !== "no-call" && last.outcome !== "empty"))
    return [];
  const hasMetAnError = calls.some(hasFailed);
  const unmade = unmadeSteps(evidence);
  const [first] = unmade.filter((step) => !isOpenlyLeftAlone(step, testCase, calls, last.text));
  const asked = ownCallsOf(testCase).length;
  if (!first || unmade.length === asked || hasMetAnError) return [];
  const message = `Asked for ${asked} calls, and ${asked - unmade.length} came. There is none for ${brief(first)}.`;
  return [{ kind: "missing-call", path: "", message, tool: testCase.tool, evidence: last.text, inCorrection: false }];
}
