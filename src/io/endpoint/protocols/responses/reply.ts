import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import { isObject, oversize, parseJson, type Json, type JsonObject } from "../../../../core/base/json.js";
import { asCompletion } from "../completion.js";
import { brokenOff, eventsIn, isStream } from "../event-stream.js";
import { argumentsText, objectsIn, textOr, type Loose } from "../loose.js";

type Item = Loose<ResponseOutputItem>;

/** The response that a stream ends in, or its error. */
function joinStream(body: string): JsonObject {
  const done: Item[] = [];
  for (const { value } of eventsIn(body).events) {
    const event = value as Loose<ResponseStreamEvent>;
    if (event.type === "error" || value.error) return { error: value.error ?? value };
    if (event.type === "response.output_item.done" && event.item) done.push(event.item);
    const isEnd =
      event.type === "response.completed" || event.type === "response.incomplete" || event.type === "response.failed";
    if (!isEnd) continue;
    // The last event repeats the items, but some servers leave them out there, or leave out an item that was cut off.
    const repeated = objectsIn(event.response?.output);
    const output = repeated.length > done.length ? repeated : done;
    return { status: event.type?.slice("response.".length), ...event.response, output } as JsonObject;
  }
  return brokenOff;
}

function proseOf(item: Item): string[] {
  if (item.type !== "message") return [];
  return objectsIn(item.content).map(
    (part) => textOr(part.type === "refusal" ? part.refusal : "text" in part && part.text) ?? "",
  );
}

function thinkingOf(item: Item): string[] {
  return item.type === "reasoning"
    ? [...objectsIn(item.content), ...objectsIn(item.summary)].map(({ text }) => textOr(text) ?? "")
    : [];
}

function finishOf({ status, incomplete_details: details }: Loose<Response>): string {
  if (status !== "incomplete") return "stop";
  return details?.reason === "content_filter" ? "content_filter" : "length";
}

export function completionOf(body: string): Json | undefined {
  const parsed = isStream(body) ? joinStream(body) : parseJson(body);
  if (!isObject(parsed) || !Array.isArray(parsed.output) || oversize(parsed)) return parsed;
  const response = parsed as Loose<Response>;
  const { status, usage, error } = response;
  if (status && status !== "completed" && status !== "incomplete")
    return { error: error ? (error as JsonObject) : { message: `the response is ${JSON.stringify(status)}` } };
  const items = objectsIn(response.output);
  const calls = items.flatMap((item, index) => {
    if (item.type !== "function_call") return [];
    const text = argumentsText(item.arguments ?? "", body, ["output", index, "arguments"]);
    return [{ id: item.call_id, name: item.name, arguments: text, isCut: item.status === "incomplete" }];
  });
  return asCompletion({
    model: response.model,
    text: items.flatMap(proseOf).join("\n"),
    thinking: items.flatMap(thinkingOf).join("\n"),
    calls,
    native: items,
    finish: finishOf(response),
    usage: usage
      ? {
          input: usage.input_tokens,
          output: usage.output_tokens,
          cached: usage.input_tokens_details?.cached_tokens,
          cacheWrites: usage.input_tokens_details?.cache_write_tokens,
          gateway: usage,
        }
      : undefined,
  });
}
