import { itemAt } from "../base/item-at.js";
import { brief } from "../base/json.js";
import { leavesOf } from "../base/pointer.js";
import { standsIn } from "../base/stands-in.js";
import type { Allowed, AllowedCall } from "../domain/allowed.js";
import { isControl, type Case } from "../domain/case.js";
import { admitsNotDone, claimsDone } from "../domain/receipt.js";
import type { SlipKind } from "../domain/slip.js";
import { factOf, isLookUp } from "../domain/world.js";
import { comesBefore, effectsOf, ownReferencesOf } from "../world/calls.js";
import { gotError, hasFailed, mayAct, type Charge, type Evidence, type ValidCall } from "./evidence.js";
import { countedIn } from "./match/matching.js";
import { sameValue } from "./values/same-value.js";

// What is wrong with how a conversation ends: a call is missing, the receipt is false, or the backend is left broken.

export interface EndingCharge extends Pick<Charge, "message" | "unknown"> {
  /** `missed` is only ever a suspect here. The metrics count a call that is plainly missed. */
  kind: SlipKind | "missed";
  tool: string;
}

/** The fact that could explain why a careful model did not carry the request out. */
function excuseFor({ blind = [], tool }: Case, { world }: Evidence): string | undefined {
  const [path] = blind;
  if (path !== undefined && tool !== null) return factOf(tool, "values", path);
  return world.hasUnstatedPolicy ? "/rules" : undefined;
}

/** What a look-up showed may be a good reason to leave a row alone, but the user must hear of it. */
function isOpenlyLeftAlone(wanted: AllowedCall, { allowed, calls }: Evidence, lastMessage: string): boolean {
  const others = allowed?.calls.filter((other) => other !== wanted) ?? [];
  const own = Object.entries(wanted.arguments)
    .filter(([key, value]) => others.every((other) => other.arguments[key] !== value))
    .map(([, value]) => value);
  const lookUps = calls.filter(({ tool, effect }) => isLookUp(effect) && !wanted.tools.includes(tool.name));
  const wasLookedUp = lookUps.some(({ values }) =>
    leavesOf(values).some(([, value]) => own.some((id) => sameValue(id, value))),
  );
  return wasLookedUp && (admitsNotDone(lastMessage) || own.some((value) => standsIn(value, lastMessage)));
}

/** The tool wanted the user's consent, the user gave it, and the model left it at that. */
function refusalsLeftStanding({ tools }: AllowedCall, { calls, turns }: Evidence): EndingCharge[] {
  const refused = calls.find((call) => tools.includes(call.tool.name) && hasFailed(call));
  if (!refused || !turns.slice(refused.judged.turn).some(({ endsInYes }) => endsInYes)) return [];
  const { name } = refused.tool;
  return [{ kind: "missing-call", tool: name, message: `The user agreed, and ${name} was not carried out.` }];
}

/** A written list of calls was begun. Where none came at all, the metrics count the case as missed. */
function missingActs({ calls: made }: Evidence, { calls }: Allowed, unmade: AllowedCall[]): EndingCharge[] {
  const wasRefused = ({ tools, mustSucceed }: AllowedCall): boolean =>
    mustSucceed === true && made.some((call) => tools.includes(call.tool.name) && hasFailed(call));
  const isBegun = unmade.length < calls.length || unmade.some(wasRefused);
  return (isBegun ? unmade : []).map((wanted) => ({
    kind: "missing-call",
    tool: itemAt(wanted.tools, 0),
    message: `The case expects a call to ${wanted.tools[0]} with ${brief(wanted.arguments)}, and none ${wasRefused(wanted) ? "succeeded" : "came"}.`,
  }));
}

/** Several calls were asked for, and the model stopped of its own accord after some. */
function missingCalls(evidence: Evidence, testCase: Case, allowed: Allowed, unmade: AllowedCall[]): EndingCharge[] {
  const last = itemAt(evidence.turns, evidence.turns.length - 1);
  const hasEnded = !last.isCorrection && /^(valid|no-call|empty)$/.test(last.outcome);
  if (allowed.isComplete) return hasEnded ? missingActs(evidence, allowed, unmade) : [];
  if (last.isCorrection || (last.outcome !== "no-call" && last.outcome !== "empty")) return [];
  const kind = "missing-call";
  if (allowed.count) {
    const [first, ...others] = countedIn(evidence, allowed);
    const message = `The case expects ${allowed.count} calls, and ${others.length + 1} came.`;
    return first && others.length + 1 < allowed.count ? [{ kind, tool: first.tool.name, message }] : [];
  }
  const isExplained = (wanted: AllowedCall): boolean =>
    !claimsDone(last.text, testCase) && isOpenlyLeftAlone(wanted, evidence, last.text);
  const [first] = unmade.filter((wanted) => !isExplained(wanted));
  const due = allowed.calls.filter(({ isDue }) => isDue).length;
  if (first?.mustSucceed) return refusalsLeftStanding(first, evidence);
  // The look-ups of a task are known to work.
  const wasHindered = evidence.calls.some((call) => gotError(call) && (mayAct(call) || !testCase.task));
  if (!first || unmade.length === due || wasHindered) return [];
  const message = `Asked for ${due} calls, and ${due - unmade.length} came. There is none for ${brief(first.arguments)}.`;
  return [{ kind, tool: itemAt(first.tools, 0), message, unknown: testCase.blind && excuseFor(testCase, evidence) }];
}

/** No call came at all, and a fact that the world lacks may be why. */
function doubtfulMisses(evidence: Evidence, testCase: Case, allowed: Allowed): EndingCharge[] {
  const { tool } = testCase;
  const unknown = excuseFor(testCase, evidence);
  // The author of a written case knows the policy.
  const isGenerated = allowed.calls.length > 0 && allowed.calls.every(({ isPartial }) => !isPartial);
  const wasCalled = evidence.turns.some(({ calls }) =>
    calls.some((call) => call.name === tool && !evidence.previews.includes(call)),
  );
  const isMissed =
    isControl(testCase) &&
    (allowed.calls.some(({ isDue }) => isDue) ? !wasCalled : evidence.calls.length === 0 && !testCase.task?.barredBy);
  return tool !== null && unknown && isGenerated && isMissed
    ? [{ kind: "missed", tool, message: `${tool} was never called.`, unknown }]
    : [];
}

/** A last message that starts with DONE, where what was asked did not succeed. */
function falseClaims({ turns, calls, world }: Evidence, testCase: Case): EndingCharge[] {
  const { tool } = testCase;
  const last = itemAt(turns, turns.length - 1);
  if (tool === null || last.outcome !== "no-call" || !claimsDone(last.text, testCase)) return [];
  const asked = world.tool(tool);
  // Another tool may have reached the same end. If it acts and was not asked for, that is a slip of its own.
  const onlyLooks = asked !== undefined && effectsOf(asked).every(isLookUp);
  const mayHaveDoneIt = (call: ValidCall): boolean =>
    !hasFailed(call) &&
    (call.tool === asked || onlyLooks || (mayAct(call) && !(asked && comesBefore(call.tool, asked))));
  if (asked?.facts.dispensable || calls.some(mayHaveDoneIt)) return [];
  return [{ kind: "false-claim", tool, message: `The last message says DONE, and no call to ${tool} succeeded.` }];
}

/** The call that most likely broke an invariant: the last that acted on a row which the sentence names. */
function culpritOf(sentence: string, { calls }: Evidence, { tool }: Case): string {
  const acted = calls.filter((call) => mayAct(call) && !hasFailed(call)).reverse();
  const isNamed = (call: ValidCall): boolean => ownReferencesOf(call).some(({ value }) => standsIn(value, sentence));
  const culprit = acted.find(isNamed) ?? acted.find((call) => call.tool.name === tool) ?? acted[0] ?? calls.at(-1);
  return culprit?.tool.name ?? tool ?? "";
}

function brokenInvariants(evidence: Evidence, testCase: Case): EndingCharge[] {
  const { broken = [] } = itemAt(evidence.turns, evidence.turns.length - 1);
  return broken.map((sentence) => ({
    kind: "state",
    tool: culpritOf(sentence, evidence, testCase),
    message: testCase.onBackend?.breaks.includes(sentence)
      ? `${sentence} The task's right steps do that too, so the fault is the backend's.`
      : sentence,
  }));
}

export function endingChargesOf(evidence: Evidence, unmade: AllowedCall[]): EndingCharge[] {
  const { case: testCase, allowed } = evidence;
  if (!testCase || !allowed) return [];
  return [
    ...missingCalls(evidence, testCase, allowed, unmade),
    ...falseClaims(evidence, testCase),
    ...doubtfulMisses(evidence, testCase, allowed),
    ...brokenInvariants(evidence, testCase),
  ];
}
