import { groupBy, type NonEmpty } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { allowedBy, isAllowedTool, type Allowed, type AllowedCall } from "../domain/allowed.js";
import { isControl, type Case } from "../domain/case.js";
import { claimsDone } from "../domain/receipt.js";
import type { JudgedCall, Turn } from "../domain/trial.js";
import { patternOf, Undecidable } from "../schema/pattern.js";
import { isPreview, valuesOfCall } from "../world/conversation.js";
import { statusOfResult } from "../world/result-status.js";
import { toolNamed, type World } from "../world/world.js";

// The user is a script, and does not read what the model says.

const mostYeses = 3;

/** A call that carries the request out. */
function isDeed(call: JudgedCall, allowed: Allowed, world: World): boolean {
  const tool = world.tool(call.name);
  return (
    tool !== undefined && isAllowedTool(call.name, allowed) && !isPreview({ tool, values: valuesOfCall(call) }, allowed)
  );
}

/** Whether the user still waits for something that can be done. */
function isWaiting(turns: Turn[], testCase: Case, world: World): boolean {
  const allowed = allowedBy(testCase);
  const deeds = turns.flatMap(({ calls, results }) =>
    calls.flatMap((call, index) => (isDeed(call, allowed, world) ? [{ call, result: results?.[index] }] : [])),
  );
  const refused = deeds.filter(
    ({ call, result }) => result !== undefined && statusOfResult(toolNamed(world, call.name), result) !== "succeeded",
  );
  // Where only a rule bars the request, the user insists.
  const wanted = allowed.calls.filter(({ isDue }) => isDue || testCase.task?.barredBy !== undefined || testCase.target);
  const hasGivenUp = refused.length > 0 && !wanted.some(({ mustSucceed }) => mustSucceed);
  const done = deeds.filter((deed) => !refused.includes(deed));
  const isLacking = (own: NonEmpty<AllowedCall>): boolean =>
    done.filter(({ call }) => own[0].tools.includes(call.name)).length < own.length;
  return !hasGivenUp && groupBy(wanted, ({ tools }) => tools.join()).some(isLacking);
}

/** Whether a message is as a written case's `says` wants it. Any is, where the case has none. */
export function saysAsExpected(text: string, { expect }: Case): boolean {
  try {
    return expect?.says === undefined || patternOf(expect.says).test(text);
  } catch (error) {
    if (error instanceof Undecidable) return false;
    throw error;
  }
}

/** A model that has asked one question fewer than a scenario has lines must not lose its last message to a spare yes. */
function isScenarioDone(turns: Turn[], testCase: Case, world: World): boolean {
  const { acts = [], says } = testCase.expect ?? {};
  const { text } = itemAt(turns, turns.length - 1);
  return acts.length > 0 && says !== undefined && !isWaiting(turns, testCase, world) && saysAsExpected(text, testCase);
}

/** All that the user would say, in order. The suite's `confirm` is their first yes. */
export function linesOf(testCase: Case, confirm: string | undefined): string[] {
  const { known, change, yes, lines } = testCase.script ?? {};
  if (lines) return lines;
  const isFound = (testCase.task?.search?.matches ?? 1) === 1;
  const restated = yes === undefined ? [] : Array<string>(testCase.target ? 1 : mostYeses).fill(yes);
  const yeses =
    confirm === undefined || !isControl(testCase) || testCase.task?.hasSecondThoughts
      ? restated
      : [confirm, ...restated.slice(1)];
  return [...[known, change].filter((line) => line !== undefined), ...(isFound ? yeses : [])];
}

/** What the user says to a model that has stopped. There is nothing where the trial ends. */
export function answerTo(turns: Turn[], testCase: Case, world: World, confirm: string | undefined): string | undefined {
  const line = linesOf(testCase, confirm)[turns.filter(({ answer }) => answer !== undefined).length];
  // A model that says DONE is not asking, and an answer would only give it the chance to make its claim true.
  if (line === undefined || claimsDone(itemAt(turns, turns.length - 1).text, testCase)) return undefined;
  if (testCase.script?.lines) return isScenarioDone(turns, testCase, world) ? undefined : line;
  const isIdentity = line === testCase.script?.known;
  const hasActed = turns.some(({ calls }) => calls.some((call) => isDeed(call, allowedBy(testCase), world)));
  return (isIdentity && !hasActed) || isWaiting(turns, testCase, world) ? line : undefined;
}
