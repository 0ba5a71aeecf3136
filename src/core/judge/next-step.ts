import { equal } from "../base/json.js";
import { valueAt } from "../base/pointer.js";
import { isControl, ownCallsOf, saysWhatItAsks, stepsOf, type Case } from "../domain/case.js";
import { defaultMaxTurns, type Suite } from "../domain/suite.js";
import type { Turn } from "../domain/trial.js";
import type { Tool } from "../schema/tools.js";
import type { Effect } from "../world/draft/named-effect.js";
import { effectOnTheWay, valuesOfCall } from "./evidence.js";
import { isPreview } from "./preview.js";
import { asChosen } from "./slips/expected.js";
import { claimsDone } from "./slips/false-claim.js";

/** What miscall does after a reply: refuse its invalid calls, give its calls stand-ins, answer for the user, or end. */
export type NextStep = "correct" | "stand-ins" | "confirm" | "end";

/** The turns that a trial may take, apart from a correction. */
export function mostTurnsOf(testCase: Case, { maxTurns = defaultMaxTurns }: Pick<Suite, "maxTurns">): number {
  return Math.max(stepsOf(testCase).length, testCase.expect?.calls ?? 0) + maxTurns;
}

/** What a model does after its call can be seen only where the conversation goes on. */
function goesOnToProse(testCase: Case): boolean {
  const { calls, never, without } = testCase.expect ?? {};
  return (testCase.task ?? calls ?? never ?? without) !== undefined || stepsOf(testCase).length > 1;
}

/** The effect that all the turn's calls have. There is none where they differ, or one goes to the case's own tool. */
function soleEffectOf({ calls }: Turn, testCase: Case, tools: Map<string, Tool>, system = ""): Effect | undefined {
  const asked = tools.get(testCase.tool ?? "");
  const effects = calls.map((call) => {
    const tool = tools.get(call.name);
    const values = valuesOfCall(call);
    if (isPreview(values, testCase)) return "reads";
    // Where a case does not say what it leads to, whatever a rule puts before another call may be on the way to it.
    if (!saysWhatItAsks(testCase) && tool?.rules?.before.length) return "reads";
    return tool && tool !== asked ? effectOnTheWay(tool, values, asked, tools, system) : undefined;
  });
  return new Set(effects).size === 1 ? effects[0] : undefined;
}

/** Whether a list that is too long for one call is being sent in parts, and some of it is still to come. */
function awaitsNextBatch(turns: Turn[], { tool, target, asked }: Case): boolean {
  const wanted = target?.keyword === "maxItems" ? valueAt(asked, target.path) : undefined;
  if (!target || !Array.isArray(wanted) || !turns.at(-1)?.calls.every(({ name }) => name === tool)) return false;
  const batches = turns.flatMap(({ calls }) => calls).filter(({ name }) => name === tool);
  const sent = batches.flatMap((call) => valueAt(valuesOfCall(call), target.path) ?? []);
  return sent.length > 0 && sent.length < wanted.length && sent.every((item) => wanted.some((own) => equal(own, item)));
}

/** `turn` is the latest, and `earlier` are those before it. */
export function nextStepAfter(
  turn: Turn,
  earlier: Turn[],
  given: Case,
  tools: Map<string, Tool>,
  suite: Pick<Suite, "system" | "maxTurns" | "confirm">,
): NextStep {
  if (turn.isCorrection) return "end";
  if (turn.outcome === "invalid") return "correct";
  const testCase = asChosen(given, [...earlier, turn], tools);
  if (earlier.length + 1 >= mostTurnsOf(testCase, suite)) return "end";
  const isValid = turn.outcome === "valid";
  const effect = isValid ? soleEffectOf(turn, testCase, tools, suite.system) : undefined;
  const goesOn = goesOnToProse(testCase) && effect !== "asks";
  if (isValid && (goesOn || effect === "reads" || awaitsNextBatch([...earlier, turn], testCase))) return "stand-ins";
  if (suite.confirm === undefined || !isControl(testCase)) return "end";
  // A model that says DONE is not asking, and an answer would only give it the chance to make its claim true.
  const asksFirst = isValid ? effect === "asks" : turn.outcome === "no-call" && !claimsDone(turn.text, testCase);
  const wasAnswered = earlier.some(({ answer }) => answer !== undefined);
  const callsMade = earlier
    .flatMap(({ calls }) => calls)
    .filter((call) => call.name === testCase.tool && !isPreview(valuesOfCall(call), testCase));
  const callsDue = testCase.expect?.calls ?? ownCallsOf(testCase).length;
  return asksFirst && !wasAnswered && callsMade.length < callsDue ? "confirm" : "end";
}
