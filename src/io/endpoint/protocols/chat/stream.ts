import { isObject, parseJson, type Json, type JsonObject } from "../../../../core/base/json.js";
import { ownValue } from "../../../../core/base/own-value.js";
import { valueAt } from "../../../../core/base/pointer.js";
import { errorIn } from "../../errors.js";
import { brokenOff, eventsIn } from "../event-stream.js";

/** Fields that a delta repeats whole. Every other text is a piece. */
const wholeFields = new Set(["role", "id", "type", "format", "channel"]);

function joinedText(key: string, soFar: string, piece: string): string {
  // Some servers send a name in pieces, and others send all of it so far each time.
  if (key === "name") return piece.startsWith(soFar) ? piece : soFar + piece;
  return wholeFields.has(key) ? piece : soFar + piece;
}

function append(into: JsonObject, delta: JsonObject): void {
  for (const [key, piece] of Object.entries(delta)) {
    if (key === "__proto__") continue;
    const soFar = ownValue(into, key);
    if (piece === null || piece === "") {
      into[key] = soFar ?? piece;
    } else if (typeof piece === "string" && typeof soFar === "string") {
      into[key] = joinedText(key, soFar, piece);
    } else if (isObject(piece) && isObject(soFar)) {
      append(soFar, piece);
    } else if (Array.isArray(soFar)) {
      appendParts(soFar, typeof piece === "string" ? [{ type: "text", text: piece }] : [piece].flat());
    } else {
      into[key] = piece;
    }
  }
}

/** Pieces of one reasoning block share its type and index. */
function appendParts(parts: Json[], pieces: Json[]): void {
  for (const piece of pieces) {
    const last = parts.at(-1);
    const continues =
      isObject(last) && isObject(piece) && last.type === piece.type && last.index === piece.index && !piece.data;
    if (continues) append(last, piece);
    else parts.push(piece);
  }
}

interface OpenCall {
  index: Json | undefined;
  call: JsonObject;
}

/** Whether a delta that has a name begins a new call, and does not go on with this one. `names` are those of the tools. */
function beginsCallAfter(call: JsonObject, delta: JsonObject, names: string[]): boolean {
  const name = valueAt(delta, "/function/name");
  const openName = valueAt(call, "/function/name");
  // A call without arguments never looks complete, so there the name of another tool must decide.
  const isOtherTool =
    typeof name === "string" &&
    typeof openName === "string" &&
    !name.startsWith(openName) &&
    names.includes(name) &&
    names.includes(openName);
  if (isOtherTool) return true;
  const soFar = valueAt(call, "/function/arguments");
  const isComplete = isObject(typeof soFar === "string" ? parseJson(soFar) : soFar);
  const onlyRepeatsName = name === openName && !valueAt(delta, "/function/arguments");
  return isComplete && !onlyRepeatsName;
}

/** Servers leave out the index, use one for all calls, or start at 1, so the ID and the name decide too. */
function appendCall(calls: OpenCall[], { index, ...delta }: JsonObject, names: string[]): void {
  const hasIndex = index !== undefined && index !== null;
  const atIndex = hasIndex ? calls.filter((open) => open.index === index) : calls;
  const open = delta.id
    ? atIndex.findLast(({ call }) => !call.id || call.id === delta.id)
    : (atIndex.at(-1) ?? calls.at(-1));
  const hasName = Boolean(valueAt(delta, "/function/name"));
  const isNewCall = !open || (hasName && (atIndex.length === 0 || beginsCallAfter(open.call, delta, names)));
  if (isNewCall) calls.push({ index, call: delta });
  else append(open.call, delta);
}

/** The completion that a stream of deltas adds up to, or the error that it ends in. */
export function joinStream(body: string, names: string[]): JsonObject {
  const completion: JsonObject = {};
  const choice: JsonObject = {};
  const message: JsonObject = { role: "assistant" };
  const calls: OpenCall[] = [];
  const { events, saysDone } = eventsIn(body);
  for (const { value: chunk } of events) {
    const error = errorIn(chunk, false);
    // What goes wrong after the reply has ended is not the reply's.
    if (error && choice.finish_reason === "tool_calls") break;
    if (error) return { ...completion, error: errorIn(error, false) ?? error };
    for (const key of ["model", "provider", "usage"]) completion[key] = chunk[key] || (completion[key] ?? null);
    // Groq and Kimi each have a place of their own for it.
    completion.usage ??= valueAt(chunk, "/x_groq/usage") ?? valueAt(chunk, "/choices/0/usage") ?? null;
    const first = valueAt(chunk, "/choices/0");
    // Only the choice with index 0 is read.
    if (!isObject(first) || first.index) continue;
    for (const key of ["finish_reason", "native_finish_reason"]) if (first[key]) choice[key] = first[key];
    const { tool_calls: deltas, ...rest } = isObject(first.delta) ? first.delta : {};
    append(message, rest);
    for (const delta of [deltas].flat()) if (isObject(delta)) appendCall(calls, delta, names);
  }
  if (!saysDone && !choice.finish_reason) return brokenOff;
  if (calls.length) message.tool_calls = calls.map(({ call }) => call);
  return { ...completion, choices: [{ ...choice, message }] };
}
