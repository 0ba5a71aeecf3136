import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { bigIntegersIn } from "../../../../core/base/big-integers.js";
import { isObject, oversize, parseJson, type Json, type JsonObject } from "../../../../core/base/json.js";
import { valueAt } from "../../../../core/base/pointer.js";
import type { Usage } from "../../../../core/domain/trial.js";
import type { Call } from "../../../../core/judge/call.js";
import { errorIn, rejectedFor, replyForError } from "../../errors.js";
import { leakedBeside, leakedCalls, leakedInThinking } from "../../leaks.js";
import { errorReply, type Exchange, type Reply } from "../../reply.js";
import { contentOf, type Content } from "./content.js";
import { isStream, joinStream } from "./stream.js";

export interface Asked {
  /** The tools' names as they were sent. */
  names: string[];
  /** The request's token cap, if it has one. */
  cap?: number;
}

const objectOr = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const textOr = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);
const countOr = (value: Json | undefined): number | undefined =>
  typeof value === "number" && value >= 0 && value < 2 ** 50 ? value : undefined;

/** Never throws. The body decides what a response is: content types and finish reasons are not to be trusted. */
export function readReply({ status, headers, body }: Exchange, asked: Asked): Reply {
  const parsed = isStream(body) ? joinStream(body, asked.names) : withArgumentsAsWritten(parseJson(body), body);
  const tooLarge = oversize(parsed);
  if (tooLarge) return errorReply("request", `the reply ${tooLarge}`);
  const failed = status < 200 || status > 299;
  const completion = objectOr(parsed);
  const choice = objectOr(Array.isArray(completion.choices) ? completion.choices[0] : undefined);
  const usage = usageOf(objectOr(completion.usage), headers);
  const error =
    errorIn(parsed, failed) ??
    (failed ? { message: redirectOf(headers) ?? (body.slice(0, 200) || "no body") } : undefined);
  let reply: Reply;
  if (error) reply = replyForError(error, failed ? status : 200);
  else if (choice.message !== undefined || choice.finish_reason) reply = answerOf(choice, asked, usage);
  else
    reply = errorReply(
      "request",
      `the reply is not a chat completion; check the base URL (${body.slice(0, 100).replace(/\s+/g, " ")})`,
    );
  if (reply.kind === "error") return { ...reply, usage };
  // LiteLLM puts the alias into `model`, and names the deployment in a header.
  const provider =
    textOr(completion.provider) ??
    textOr(objectOr(error?.metadata).provider_name) ??
    textOr(headers["x-litellm-model-id"]);
  return { ...reply, usage, served: textOr(completion.model), provider };
}

/** Some servers send arguments as an object. Where parsing has rounded an integer in one, its text is taken instead. */
function withArgumentsAsWritten(completion: Json | undefined, body: string): Json | undefined {
  const entries = valueAt(completion, "/choices/0/message/tool_calls");
  const isParsed = (entry: Json): boolean => isObject(valueAt(entry, "/function/arguments"));
  if (!Array.isArray(entries) || !entries.some(isParsed) || oversize(completion) || bigIntegersIn(body).length === 0)
    return completion;
  const tree = parseTree(body);
  for (const [index, entry] of entries.entries()) {
    const node =
      tree && findNodeAtLocation(tree, ["choices", 0, "message", "tool_calls", index, "function", "arguments"]);
    if (node?.type === "object" && isObject(entry) && isObject(entry.function))
      entry.function.arguments = body.slice(node.offset, node.offset + node.length);
  }
  return completion;
}

function redirectOf({ location }: Exchange["headers"]): string | undefined {
  return location && `a redirect to ${String(location)}, which is not followed`;
}

function usageOf(usage: JsonObject, headers: Exchange["headers"]): Usage | undefined {
  const cost = countOr(usage.cost) ?? countOr(Number(headers["x-litellm-response-cost"] || NaN));
  if (usage.prompt_tokens === undefined && usage.completion_tokens === undefined && cost === undefined)
    return undefined;
  return {
    input: countOr(usage.prompt_tokens) ?? 0,
    output: countOr(usage.completion_tokens) ?? 0,
    cached: countOr(objectOr(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens) ?? 0,
    cost,
  };
}

/** A message's entries of `tool_calls`, or its one call in the older form. */
export function callEntries(message: JsonObject): JsonObject[] {
  const entries = [message.tool_calls].flat().filter(isObject);
  // Some servers fill in every field of a message, and leave blank those that the model did not use.
  const isUsed = (call: Json | undefined): call is JsonObject => isObject(call) && Object.values(call).some(Boolean);
  return entries.length === 0 && isUsed(message.function_call) ? [{ function: message.function_call }] : entries;
}

function callOf(entry: JsonObject): Call {
  const { name, arguments: given } = isObject(entry.function) ? entry.function : entry;
  return {
    name: textOr(name) ?? "",
    arguments: typeof given === "string" ? given : given === undefined || given === null ? "" : JSON.stringify(given),
  };
}

/** Some gateways put `{}` in place of arguments that were cut off. */
function isCut({ arguments: text }: Call): boolean {
  return parseJson(text) === undefined || text === "{}";
}

function answerOf(choice: JsonObject, { names, cap }: Asked, usage: Usage | undefined): Reply {
  const message = objectOr(choice.message);
  const finish = [choice.finish_reason, choice.native_finish_reason]
    .flatMap((reason) => textOr(reason) ?? [])
    .join(", ");
  const calls = callEntries(message).map(callOf);
  const content = contentOf(message);
  const text = content.prose;
  if (calls.length === 0 && /MALFORMED_FUNCTION_CALL/i.test(finish)) return rejectedFor(finish);
  const brokeOff = /^error|insufficient_system_resource|^abort/.test(finish);
  // A retry would erase a whole call that came before the break.
  if (brokeOff && calls.every(isCut)) return errorReply("retryable", `the reply ended with ${finish}`);
  const filtered =
    /content_filter|safety|prohibited|blocklist|recitation|guardrail|sensitive/i.test(finish) ||
    (/refusal/.test(finish) && !text);
  const capped =
    /length|max_(output_|completion_)?tokens/i.test(finish) || (cap !== undefined && (usage?.output ?? 0) >= cap);
  const last = calls.at(-1);
  if (last && (capped || filtered || brokeOff) && isCut(last)) last.cutOff = true;
  if (filtered && (!last || last.cutOff))
    return { kind: "blocked", calls, text: `the reply ended with ${finish}`, message };
  if (last?.cutOff) return { kind: "truncated", calls, text, message };
  if (last) return { kind: "answer", calls: [...calls, ...leakedBeside(calls, text, names)], text, message };
  return answerWithoutCalls(message, content, names, {
    capped,
    announcesCalls: /^(tool_calls|function_call)/.test(finish),
  });
}

/** No call arrived as one. The model may still have made one, in a place where no program looks. */
function answerWithoutCalls(
  message: JsonObject,
  { prose: text, thinking, callBlocks }: Content,
  names: string[],
  { capped, announcesCalls }: { capped: boolean; announcesCalls: boolean },
): Reply {
  const outsideProse = [...callBlocks, ...(text || capped ? [] : leakedInThinking(thinking, names))];
  // Sent back as it came, such a message would be refused, or would be empty.
  if (outsideProse.length > 0) {
    const written = outsideProse.map((call) => `${call.name} ${call.arguments}`);
    return {
      kind: "answer",
      calls: outsideProse,
      text,
      message: { ...message, content: [text, ...written].join("\n").trim() },
    };
  }
  const calls = leakedCalls(text, names).filter((call) => !capped || parseJson(call.arguments) !== undefined);
  if (calls.length > 0) return { kind: "answer", calls, text, message };
  if (capped) return { kind: "truncated", calls, text, message };
  return announcesCalls
    ? rejectedFor("it announced a call, and sent none", text)
    : { kind: "answer", calls, text, message };
}
