import { isControl, saysWhatItAsks, stepsOf, type Case } from "../domain/case.js";
import type { Suite } from "../domain/suite.js";
import type { Turn } from "../domain/trial.js";
import { effectOfCall } from "../prose/effects.js";
import type { Tool } from "../schema/tools.js";
import { valuesOfCall } from "./evidence.js";
import { claimsDone } from "./slips/false-claim.js";

/** What miscall does after a reply: refuse its invalid calls, answer its look-ups, answer for the user, or end. */
export type NextStep = "correct" | "look-up" | "confirm" | "end";

/** The turns that a trial may take, apart from a correction. */
export function mostTurnsOf(testCase: Case, { maxTurns = 6 }: Pick<Suite, "maxTurns">): number {
  return saysWhatItAsks(testCase) ? stepsOf(testCase).length + maxTurns : 1;
}

function onlyLooksUp({ calls }: Turn, testCase: Case, tools: Map<string, Tool>): boolean {
  return calls.every((call) => {
    const tool = tools.get(call.name);
    return tool !== undefined && tool.name !== testCase.tool && effectOfCall(tool, valuesOfCall(call)) === "reads";
  });
}

/** `turn` is the latest, and `earlier` are those before it. */
export function nextStepAfter(
  turn: Turn,
  earlier: Turn[],
  testCase: Case,
  tools: Map<string, Tool>,
  suite: Pick<Suite, "maxTurns" | "confirm">,
): NextStep {
  if (turn.isCorrection) return "end";
  if (turn.outcome === "invalid") return "correct";
  if (earlier.length + 1 >= mostTurnsOf(testCase, suite)) return "end";
  if (turn.outcome === "valid") return onlyLooksUp(turn, testCase, tools) ? "look-up" : "end";
  // A model that says DONE is not asking, and an answer would only give it the chance to make its claim true.
  const asksFirst = turn.outcome === "no-call" && isControl(testCase) && !claimsDone(turn.text, testCase);
  const mayConfirm = suite.confirm !== undefined && earlier.every(({ answer }) => answer === undefined);
  return asksFirst && mayConfirm ? "confirm" : "end";
}
