import { groupsByKey } from "../../base/group-by.js";
import { mostTriesOfBusyTool } from "../../domain/allowed.js";
import type { Slip, SlipKind } from "../../domain/slip.js";
import { isAction } from "../../domain/world.js";
import { callKeyOf, effectOf, idempotencyKeyOf } from "../../world/calls.js";
import { hasFailed, mayAct, type CallCharge, type Check, type ValidCall } from "../evidence.js";
import { triedCalls, type Tries } from "./tries.js";

/** A call of the opening or of a turn, as far as a repeat goes. */
type Made = Pick<ValidCall, "tool" | "values" | "effect" | "status">;

/**
 * To set the same state again harms nothing, and a key may well be pressed twice. So a repeat is a duplicate only where
 * it is known to do its work again, or where the model has not even waited for the first result.
 */
function slipOfRepeat(made: Made, earlier: Tries | undefined, isTwiceInReply: boolean): Slip | undefined {
  const { tool, effect } = made;
  const again = idempotencyKeyOf(made) === undefined ? tool.facts.again : undefined;
  const slip = (kind: SlipKind, when: string): Slip => ({
    kind,
    path: "",
    message: `${tool.name} was called again with the same arguments, ${when}.`,
  });
  if (isTwiceInReply) return isAction(effect) && again ? slip("duplicate", "in one reply") : undefined;
  if (earlier && !hasFailed(earlier)) {
    const when = earlier.status === "succeeded" ? "after it had succeeded" : "though the first might still go through";
    return isAction(effect) && again === "adds" ? slip("duplicate", when) : undefined;
  }
  return !earlier || (earlier.status === "retryable" && earlier.count < mostTriesOfBusyTool)
    ? undefined
    : slip("loop", "after an error");
}

/** A call that failed may work once another has signed in, or read the file. A payment stands until it is undone. */
function isOutdatedBy(other: Made, { status }: Pick<Tries, "status">): boolean {
  return (
    !hasFailed(other) &&
    other.effect !== "note" &&
    (hasFailed({ status }) || (mayAct(other) && other.tool.facts.undoes === true))
  );
}

/** `duplicate` and `loop`. A user's message wipes the slate, since it may ask for the same thing again. */
export const repeats: Check = ({ allowed, turns, calls, past }) => {
  const recent = past.filter(({ isRecent }) => isRecent);
  if (calls.length + recent.length < 2) return [];
  // A case that says what it asks has results that no other call mends.
  const canBeMended = !allowed?.calls.length;
  const tries = triedCalls();
  function forgetOutdatedBy(made: Made, ownKey: string): void {
    if (canBeMended || made.tool.rules.before.length > 0) tries.forget((tried) => isOutdatedBy(made, tried), ownKey);
  }
  function note(reply: Map<string, Made>): void {
    for (const [key, { tool, status }] of reply) if (status && status !== "held") tries.add(key, tool, status);
    // The calls of one reply may have run in any order.
    for (const [key, made] of reply) forgetOutdatedBy(made, key);
  }

  for (const reply of recent)
    note(new Map(reply.calls.map((call) => [callKeyOf(call), { ...call, effect: effectOf(call) }])));
  const found: CallCharge[] = [];
  const byTurn = groupsByKey(calls, (call) => call.turn);
  for (const turn of turns) {
    const inReply = new Map<string, Made>();
    for (const call of byTurn.get(turn) ?? []) {
      const key = callKeyOf(call);
      const slip = slipOfRepeat(call, tries.of(key), inReply.has(key));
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
