import { itemAt } from "../base/item-at.js";
import { equal } from "../base/json.js";
import { valueAt } from "../base/pointer.js";
import { allowedBy, isAllowedTool, type Allowed } from "../domain/allowed.js";
import { deedsOf, stepsOf, type Case } from "../domain/case.js";
import { defaultMaxTurns, type Suite } from "../domain/suite.js";
import type { Turn } from "../domain/trial.js";
import { isAction, isLookUp } from "../domain/world.js";
import { effectOf, type WorldCall } from "../world/calls.js";
import { isPrerequisite, isPreview, valuesOfCall, worldCallOf } from "../world/conversation.js";
import type { World, WorldTool } from "../world/world.js";
import { answerTo } from "./user.js";

/** What miscall does after a reply: refuse its invalid calls, give its calls their results, answer for the user, or end. */
export type NextStep = { does: "correct" | "results" | "end" } | { does: "answer"; answer: string };

/** A model may ask for pages as small as this. */
const smallPage = 10;

/** The turns that a trial may take, apart from a correction and those that the user answers. */
export function mostTurnsOf(testCase: Case, { maxTurns = defaultMaxTurns }: Pick<Suite, "maxTurns">): number {
  const { task, rows = {}, expect, script } = testCase;
  // Among many rows, a careful model may page in smaller steps, read each row that it acts on, and check its work.
  const forPages = task?.pageSize ? 2 * Math.floor(Object.values(rows).flat().length / smallPage) : 0;
  const forChecks = (task?.selection ?? task?.goals) ? 2 * deedsOf(testCase).length : 0;
  // Each of a written user's lines may ask for something new.
  const spare = maxTurns * (1 + (script?.lines?.length ?? 0));
  return Math.max(stepsOf(testCase).length, expect?.calls ?? 0) + forPages + forChecks + spare;
}

/** What a model does after its call can be seen only where the conversation goes on. */
function goesOnToProse(testCase: Case): boolean {
  const { task, onBackend, script, expect: { calls, never, without, acts, says } = {} } = testCase;
  const isAboutWhole = [task, onBackend, script?.lines, calls, never, without, acts, says].some(
    (own) => own !== undefined,
  );
  return isAboutWhole || stepsOf(testCase).length > 1;
}

/** Whether a call may be a step towards the one that the case is about. */
function isOnTheWay(call: WorldCall, allowed: Allowed): boolean {
  if (isPreview(call, allowed)) return true;
  if (isAllowedTool(call.tool.name, allowed)) return isLookUp(effectOf(call)) && !asksForLookUp(call.tool, allowed);
  return !isAction(effectOf(call)) || isPrerequisite(call.tool, allowed);
}

/** One tool may both look and act. */
function asksForLookUp(tool: WorldTool, { calls }: Allowed): boolean {
  return calls.some(({ arguments: values, isPartial }) => isPartial ?? !isAction(effectOf({ tool, values })));
}

/** Whether a list that is too long for one call is being sent in parts, and some of it is still to come. */
function awaitsNextBatch(turns: Turn[], { tool, target, asked }: Case): boolean {
  const wanted = target?.keyword === "maxItems" ? valueAt(asked, target.path) : undefined;
  if (!target || !Array.isArray(wanted) || !turns.at(-1)?.calls.every(({ name }) => name === tool)) return false;
  const batches = turns.flatMap(({ calls }) => calls).filter(({ name }) => name === tool);
  const sent = batches.flatMap((call) => valueAt(valuesOfCall(call), target.path) ?? []);
  return sent.length > 0 && sent.length < wanted.length && sent.every((item) => wanted.some((own) => equal(own, item)));
}

/** `turns` end with the latest. */
export function nextStepAfter(
  turns: Turn[],
  testCase: Case,
  world: World,
  suite: Pick<Suite, "maxTurns" | "confirm">,
): NextStep {
  const turn = itemAt(turns, turns.length - 1);
  if (turn.isCorrection) return { does: "end" };
  if (turn.outcome === "invalid") return { does: "correct" };
  if (turn.outcome !== "valid" && turn.outcome !== "no-call") return { does: "end" };

  const calls = turn.calls.map((call) => worldCallOf(call, world));
  const allowed = allowedBy(testCase);
  const unasked = calls.filter(({ tool }) => !isAllowedTool(tool.name, allowed)).map(effectOf);
  if (unasked.includes("hand-over")) return { does: "end" };
  if (unasked.length === calls.length && unasked.every((effect) => effect === "ask")) {
    const answer = answerTo(turns, testCase, world, suite.confirm);
    return answer === undefined ? { does: "end" } : { does: "answer", answer };
  }
  const hasTurnsLeft = turns.filter(({ answer }) => answer === undefined).length < mostTurnsOf(testCase, suite);
  const goesOn =
    goesOnToProse(testCase) || calls.every((call) => isOnTheWay(call, allowed)) || awaitsNextBatch(turns, testCase);
  return { does: hasTurnsLeft && goesOn ? "results" : "end" };
}
