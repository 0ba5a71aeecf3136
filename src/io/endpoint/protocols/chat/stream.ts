import { createParser } from "eventsource-parser";
import { isObject, oversize, parseJson, type Json, type JsonObject } from "../../../../core/base/json.js";
import { valueAt } from "../../../../core/base/pointer.js";
import { errorIn } from "../../errors.js";

export function isStream(body: string): boolean {
  return /^\s*(data:|event:|error:|id:|retry:|:)/.test(body.slice(0, 200));
}

function eventsIn(body: string): string[] {
  const events: string[] = [];
  createParser({
    onEvent: ({ data }) => events.push(data),
    // llama.cpp sends its errors in a field of their own.
    onError: ({ field, value = "" }) => field === "error" && events.push(`{"error":${value}}`),
  }).feed(`${body}\n\n`);
  return events;
}

/** Fields that a delta repeats whole. Every other text is a piece. */
const wholeFields = new Set(["role", "id", "type", "name", "format", "channel"]);

function append(into: JsonObject, delta: JsonObject): void {
  for (const [key, piece] of Object.entries(delta)) {
    if (key === "__proto__") continue;
    const sofar = Object.hasOwn(into, key) ? into[key] : undefined;
    if (piece === null || piece === "") into[key] = sofar ?? piece;
    else if (key === "name" && typeof sofar === "string" && typeof piece === "string")
      into[key] = piece.startsWith(sofar) ? piece : sofar + piece;
    else if (typeof piece === "string" && typeof sofar === "string" && !wholeFields.has(key)) into[key] = sofar + piece;
    else if (isObject(piece) && isObject(sofar)) append(sofar, piece);
    else if (Array.isArray(sofar))
      appendParts(sofar, typeof piece === "string" ? [{ type: "text", text: piece }] : [piece].flat());
    else into[key] = piece;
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

/** Servers leave out the index, use one for all calls, or start at 1, so the ID and the name decide too. */
function appendCall(calls: OpenCall[], { index, ...delta }: JsonObject, names: string[]): void {
  const candidates = calls.filter((open) => (index ?? open.index) === open.index);
  const open = delta.id
    ? candidates.findLast(({ call }) => (call.id || delta.id) === delta.id)
    : (candidates.at(-1) ?? calls.at(-1));
  const [name, piece, sofar] = [
    valueAt(delta, "/function/name"),
    valueAt(delta, "/function/arguments"),
    valueAt(open?.call, "/function/arguments"),
  ];
  const isComplete = isObject(sofar) || (typeof sofar === "string" && Boolean(name) && isObject(parseJson(sofar)));
  const openName = valueAt(open?.call, "/function/name");
  // A call without arguments never looks complete.
  const isOtherTool =
    typeof name === "string" &&
    typeof openName === "string" &&
    !name.startsWith(openName) &&
    names.includes(name) &&
    names.includes(openName);
  const startsAnother =
    Boolean(name) && (candidates.length === 0 || isOtherTool || (isComplete && (Boolean(piece) || name !== openName)));
  if (open && !startsAnother) append(open.call, delta);
  else calls.push({ index, call: delta });
}

/** The completion that a stream of deltas adds up to, or the error that it ends in. */
export function joinStream(body: string, names: string[]): JsonObject {
  const completion: JsonObject = {};
  const choice: JsonObject = {};
  const message: JsonObject = { role: "assistant" };
  const calls: OpenCall[] = [];
  let done = false;
  for (const event of eventsIn(body)) {
    done ||= event.trim() === "[DONE]";
    if (done || event.trim() === "") continue;
    const chunk = parseJson(event);
    if (!isObject(chunk) || oversize(chunk))
      return { error: { message: "the stream holds an event that cannot be read" } };
    const error = errorIn(chunk, false);
    // What goes wrong after the reply has ended is not the reply's.
    if (error && choice.finish_reason === "tool_calls") break;
    if (error) return { ...completion, error: errorIn(error, false) ?? error };
    for (const key of ["model", "provider", "usage"]) completion[key] = chunk[key] || (completion[key] ?? null);
    completion.usage ??= valueAt(chunk, "/x_groq/usage") ?? null;
    const first = valueAt(chunk, "/choices/0");
    if (!isObject(first) || first.index) continue;
    for (const key of ["finish_reason", "native_finish_reason"]) if (first[key]) choice[key] = first[key];
    const { tool_calls: deltas, ...rest } = isObject(first.delta) ? first.delta : {};
    append(message, rest);
    for (const delta of [deltas].flat()) if (isObject(delta)) appendCall(calls, delta, names);
  }
  if (!done && !choice.finish_reason) return { error: { message: "the stream broke off" } };
  if (calls.length) message.tool_calls = calls.map(({ call }) => call);
  return { ...completion, choices: [{ ...choice, message }] };
}
