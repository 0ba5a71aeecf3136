import type { FinishReason, GenerateContentResponse, Part } from "@google/genai";
import { groupRuns } from "../../../../core/base/group-by.js";
import { isObject, oversize, parseJson, type Json } from "../../../../core/base/json.js";
import { asCompletion, type ReadCall } from "../completion.js";
import { brokenOff, eventsIn, isStream, type StreamEvent } from "../event-stream.js";
import { argumentsText, countOr, objectsIn, textOr, type Loose } from "../loose.js";
import { withPartialCallsJoined } from "./partial-calls.js";

type Chunk = Loose<GenerateContentResponse>;

/** The others, such as SAFETY and MALFORMED_FUNCTION_CALL, are known by their own names. */
const finishReasons = new Map<`${FinishReason}` | (string & {}), string>([
  ["MAX_TOKENS", "length"],
  ["CONTINUATION", "length"],
  ["SPII", "SPII, a safety filter"],
  ["LANGUAGE", "LANGUAGE, a safety filter"],
  ["MISSING_THOUGHT_SIGNATURE", "error: MISSING_THOUGHT_SIGNATURE"],
]);

/** A stream is asked for as events, and some proxies hand it on as one list. */
function chunksIn(body: string): StreamEvent[] | undefined {
  if (isStream(body)) return eventsIn(body).events;
  const parsed = parseJson(body);
  if (parsed === undefined || oversize(parsed)) return undefined;
  const values = [parsed].flat().filter(isObject);
  return values.map((value) => ({ value, text: Array.isArray(parsed) ? JSON.stringify(value) : body }));
}

/** The parts of the first candidate, and the text of each call's arguments. */
function partsIn({ value, text }: StreamEvent, written: Map<object, string>): Loose<Part>[] {
  const [candidate] = objectsIn((value as Chunk).candidates);
  const parts = candidate?.index ? [] : objectsIn(candidate?.content?.parts);
  for (const [index, part] of parts.entries()) {
    const keys = ["candidates", 0, "content", "parts", index, "functionCall", "args"];
    if (part.functionCall?.args) written.set(part, argumentsText(part.functionCall.args, text, keys));
  }
  // A stream ends in an empty text, which Gemini refuses to be sent back unless it carries a signature.
  return parts.filter((part) => part.text !== "" || part.thoughtSignature);
}

/** A stream gives a text in many parts. One with a signature must stay as it came. */
function withTextsJoined(parts: Loose<Part>[]): Loose<Part>[] {
  const isPiece = (part: Loose<Part>): boolean => typeof part.text === "string" && !part.thoughtSignature;
  const runs = groupRuns(parts, (part) => (isPiece(part) ? Boolean(part.thought) : part));
  return runs.map((run) => (run.length > 1 ? { ...run[0], text: run.map(({ text }) => text).join("") } : run[0]));
}

export function completionOf(body: string): Json | undefined {
  const events = chunksIn(body) ?? [];
  const chunks = events.map(({ value }) => value as Chunk);
  const last = <Value>(read: (chunk: Chunk) => Value): Value | undefined => chunks.map(read).findLast(Boolean);
  const ending = last(({ candidates }) =>
    objectsIn(candidates).find(({ finishReason, index }) => finishReason && !index),
  );
  const blocked = textOr(last(({ promptFeedback }) => promptFeedback?.blockReason));
  if (!ending && !blocked) {
    const failed = events.find(({ value }) => value.error)?.value;
    return failed ?? (isStream(body) || last(({ candidates }) => candidates) ? brokenOff : parseJson(body));
  }

  const written = new Map<object, string>();
  const parts = withTextsJoined(withPartialCallsJoined(events.flatMap((event) => partsIn(event, written))));
  const calls = parts.flatMap((part): ReadCall[] => {
    const { id, name, args, willContinue } = part.functionCall ?? {};
    const text = written.get(part) ?? JSON.stringify(args ?? {});
    return isObject(part.functionCall) ? [{ id, name, arguments: text, isCut: willContinue === true }] : [];
  });
  const textOf = (isThought: boolean): string =>
    parts.map(({ text, thought }) => (Boolean(thought) === isThought && textOr(text)) || "").join("");
  const reason = textOr(ending?.finishReason) ?? "STOP";
  const detail = calls.length === 0 && /CALL$/.test(reason) && textOr(ending?.finishMessage)?.slice(0, 300);
  const usage = last(({ usageMetadata }) => usageMetadata);
  return asCompletion({
    model: last(({ modelVersion }) => modelVersion),
    text: textOf(false),
    thinking: textOf(true),
    calls,
    native: parts,
    finish: blocked
      ? `${blocked}, by a safety filter on the prompt`
      : [finishReasons.get(reason) ?? reason, detail].filter(Boolean).join(": "),
    usage: usage
      ? {
          input: usage.promptTokenCount,
          output: (countOr(usage.candidatesTokenCount) ?? 0) + (countOr(usage.thoughtsTokenCount) ?? 0),
          cached: usage.cachedContentTokenCount,
          cacheWrites: 0,
        }
      : undefined,
  });
}
