import { canonical, type Json, type JsonObject } from "../../base/json.js";
import { valueAt } from "../../base/pointer.js";
import { textOfMessage, type Message } from "../../domain/case.js";
import type { Slip } from "../../domain/slip.js";
import { setsState } from "../../prose/purpose.js";
import { statusOf, type ResultStatus } from "../../prose/result-status.js";
import { valuesOfCall, type ValidCall } from "../evidence.js";
import type { CallSlip, SlipCheck } from "./check.js";

/** How the earlier tries of one call went, since the user last spoke. */
interface Tries {
  status: ResultStatus;
  count: number;
}

function keyOf(name: Json | undefined, values: JsonObject): string {
  const given = Object.entries(values).filter(([, value]) => value !== null);
  return `${name} ${canonical(Object.fromEntries(given))}`;
}

/** The calls that the opening ends in, after its last user message, with their results. */
function triesInOpening(opening: Message[]): Map<string, Tries> {
  const recent = opening.slice(opening.findLastIndex(({ role }) => role === "user") + 1);
  const tries = new Map<string, Tries>();
  for (const call of recent.flatMap(({ tool_calls: calls }) => (Array.isArray(calls) ? calls : []))) {
    const result = recent.find(({ tool_call_id: id }) => id !== undefined && id === valueAt(call, "/id"));
    const text = valueAt(call, "/function/arguments");
    if (!result || typeof text !== "string") continue;
    const key = keyOf(valueAt(call, "/function/name"), valuesOfCall({ arguments: text }));
    tries.set(key, { status: statusOf(textOfMessage(result)), count: (tries.get(key)?.count ?? 0) + 1 });
  }
  return tries;
}

function slipOfRepeat(
  { tool, effect }: ValidCall,
  earlier: Tries | undefined,
  isTwiceInReply: boolean,
): Slip | undefined {
  const duplicate = (when: string): Slip | undefined =>
    effect === "acts"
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
function forgetHarmless(tries: Map<string, Tries>, calls: ValidCall[]): void {
  for (const { tool, values } of calls) {
    const key = keyOf(tool.name, values);
    const isHarmless = setsState(tool);
    if (isHarmless && tries.get(key)?.status === "succeeded") tries.delete(key);
  }
}

/** `duplicate` and `loop`. A user's message wipes the slate, since it may ask for the same thing again. */
export const repeats: SlipCheck = ({ case: testCase, opening, turns, calls }) => {
  const found: CallSlip[] = [];
  const tries = triesInOpening(opening);
  for (const turn of turns) {
    const inReply = new Map<string, ValidCall>();
    for (const call of calls.filter((made) => made.turn === turn)) {
      const key = keyOf(call.tool.name, call.values);
      const slip = slipOfRepeat(call, tries.get(key), inReply.has(key));
      if (slip) found.push({ ...slip, call });
      inReply.set(key, call);
    }
    for (const [key, { result }] of inReply)
      if (result !== undefined) tries.set(key, { status: statusOf(result), count: (tries.get(key)?.count ?? 0) + 1 });
    if (turn.answer !== undefined) tries.clear();
    if (testCase && [...inReply.values()].some(({ effect }) => effect === "reads")) forgetHarmless(tries, calls);
  }
  return found;
};

/** The calls to the same tool that had failed by the time of this one. */
export function failedBefore(call: ValidCall, calls: ValidCall[]): ValidCall[] {
  return calls.filter(
    ({ tool, judged, result }) =>
      tool === call.tool && judged.turn < call.judged.turn && result !== undefined && statusOf(result) !== "succeeded",
  );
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
