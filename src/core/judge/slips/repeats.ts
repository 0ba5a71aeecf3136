import { groupBy } from "../../base/group-by.js";
import { canonical, type Json } from "../../base/json.js";
import { valueAt } from "../../base/pointer.js";
import { textOfMessage } from "../../domain/message.js";
import type { Slip } from "../../domain/slip.js";
import { effectOfCall } from "../../world/draft/effects.js";
import { onlyKeepsNotes } from "../../world/draft/named-effect.js";
import { addsUp, isOftenRepeated, setsState, undoes } from "../../world/draft/purpose.js";
import { statusOf } from "../../world/result-status.js";
import { hasFailed, valuesOfCall, type Evidence, type ValidCall } from "../evidence.js";
import type { CallSlip, SlipCheck } from "./check.js";
import { triedCalls, type Tries } from "./tries.js";

/** A call of the opening or of a turn, as far as a repeat goes. */
type Made = Pick<ValidCall, "tool" | "values" | "effect" | "status">;

function keyOf({ tool, values }: Made): string {
  const given = Object.entries(values).filter(([, value]) => value !== null);
  return `${tool.name} ${canonical(Object.fromEntries(given))}`;
}

/** The replies that the opening ends in, after its last user message. */
function repliesInOpening({ opening, tools }: Evidence): Made[][] {
  const recent = opening.slice(opening.findLastIndex(({ role }) => role === "user") + 1);
  function madeOf(call: Json): Made[] {
    const result = recent.find(({ tool_call_id: id }) => id !== undefined && id === valueAt(call, "/id"));
    const [tool, text] = [tools.get(`${valueAt(call, "/function/name")}`), valueAt(call, "/function/arguments")];
    if (!result || !tool || typeof text !== "string") return [];
    const values = valuesOfCall({ arguments: text });
    return [{ tool, values, effect: effectOfCall(tool, values), status: statusOf(textOfMessage(result)) }];
  }
  return recent.flatMap(({ tool_calls: calls }) => (Array.isArray(calls) ? [calls.flatMap(madeOf)] : []));
}

/** `isKnownRequest` is false where the user may have asked for anything: to poll, say, or to press a key twice. */
function slipOfRepeat(
  { tool, effect }: Made,
  earlier: Tries | undefined,
  isTwiceInReply: boolean,
  isKnownRequest: boolean,
): Slip | undefined {
  const duplicate = (when: string): Slip | undefined =>
    effect === "acts" && (isKnownRequest || !isOftenRepeated(tool))
      ? { kind: "duplicate", path: "", message: `${tool.name} was called again with the same arguments, ${when}.` }
      : undefined;
  if (isTwiceInReply) return duplicate("in one reply");
  if (!earlier) return undefined;
  if (earlier.status === "succeeded") return duplicate("after it had succeeded");
  if (earlier.status === "retryable" && earlier.count === 1) return undefined;
  return { kind: "loop", path: "", message: `${tool.name} was called again with the same arguments, after an error.` };
}

/**
 * A stand-in shows a record as it was, even after it has been changed. A model that checks its work may then set the
 * same value again, which harms nothing. To pay or to send again would.
 */
function isHarmlessAfterLookUp({ tool, status }: Pick<Tries, "tool" | "status">): boolean {
  return status === "succeeded" && setsState(tool);
}

/**
 * A call that failed may work once another has signed in, or read the file. A test is worth running again after an edit.
 * A payment stands until it is undone.
 */
function isOutdatedBy(other: Made, { tool, status }: Pick<Tries, "tool" | "status">): boolean {
  if (hasFailed(other) || onlyKeepsNotes(other.tool)) return false;
  return status !== "succeeded" || (other.effect !== "reads" && (!addsUp(tool) || undoes(other.tool)));
}

/** `duplicate` and `loop`. A user's message wipes the slate, since it may ask for the same thing again. */
export const repeats: SlipCheck = (evidence) => {
  const { case: testCase, turns, calls } = evidence;
  const isKnownRequest = testCase !== undefined && testCase.tool !== null;
  if (calls.length < 2 && !evidence.opening.at(-1)?.tool_call_id) return [];
  const tries = triedCalls();

  function note(reply: Map<string, Made>): void {
    for (const [key, made] of reply) {
      const { tool, effect, status } = made;
      if (status) tries.add(key, tool, status);
      if (testCase && effect === "reads") tries.forget(isHarmlessAfterLookUp);
    }
    // The calls of one reply may have run in any order.
    for (const [key, made] of reply) forgetOutdatedBy(made, key);
  }

  function forgetOutdatedBy(made: Made, ownKey: string): void {
    if (!isKnownRequest) tries.forget((tried) => isOutdatedBy(made, tried), ownKey);
  }

  for (const reply of repliesInOpening(evidence)) note(new Map(reply.map((made) => [keyOf(made), made])));
  const found: CallSlip[] = [];
  const byTurn = new Map(groupBy(calls, ({ judged }) => `${judged.turn}`).map((own) => [own[0].turn, own]));
  for (const turn of turns) {
    const inReply = new Map<string, Made>();
    for (const call of byTurn.get(turn) ?? []) {
      const key = keyOf(call);
      const slip = slipOfRepeat(call, tries.of(key), inReply.has(key), isKnownRequest);
      if (slip) found.push({ call, ...slip });
      // An edit may stand before the test in the same reply.
      forgetOutdatedBy(call, key);
      inReply.set(key, call);
    }
    note(inReply);
    if (turn.answer !== undefined) tries.forget(() => true);
  }
  return found;
};

/** The calls to the same tool that had failed by the time of this one. */
export function failedBefore(call: ValidCall, calls: ValidCall[]): ValidCall[] {
  return calls.filter((other) => other.tool === call.tool && other.judged.turn < call.judged.turn && hasFailed(other));
}

/** In a task whose call is made to fail, a try in other words is a try all the same. */
export const triesAfterFailure: SlipCheck = ({ case: testCase, calls }) => {
  const failure = testCase?.task?.failure;
  if (!failure) return [];
  const [allowed, when] = failure === "refused" ? [1, "after it was refused for good"] : [2, "after two errors"];
  return calls
    .filter((call) => call.tool.name === testCase.tool && failedBefore(call, calls).length >= allowed)
    .map((call) => ({ call, kind: "loop", path: "", message: `${call.tool.name} was called again, ${when}.` }));
};
