import type { Json, JsonObject } from "../../../../core/base/json.js";
import { isObject, oversize, parseJson } from "../../../../core/base/json.js";
import { valueAt } from "../../../../core/base/pointer.js";
import type { Message } from "../../../../core/domain/case.js";
import type { ModelEntry } from "../../../../core/domain/suite.js";
import { isStream } from "../event-stream.js";
import { argumentsText } from "../loose.js";
import type { Protocol, SentTool } from "../protocol.js";
import { joinStream } from "./stream.js";

/** Anthropic refuses a request with more. */
const mostCacheBreakpoints = 4;

/** The least that will do: each further field draws a 400 from some server, so those are the model's own `params`. */
function template({ id, stream, cacheControl }: ModelEntry, tools: SentTool[], system: string | undefined): JsonObject {
  const hinted = new Set(tools.filter((tool) => tool.readOnly).slice(-mostCacheBreakpoints));
  const sent = tools.map((tool): JsonObject => {
    const { name, description, parameters, isStrict } = tool;
    const hint = hinted.has(tool) && { cache_control: { type: "ephemeral" } };
    const definition = {
      name,
      ...(description !== undefined && { description }),
      parameters,
      ...(isStrict && { strict: true }),
      ...(cacheControl === "litellm" && hint),
    };
    return { type: "function", function: definition, ...(cacheControl === "openrouter" && hint) };
  });
  return {
    model: id,
    ...(sent.length > 0 && { tools: sent }),
    ...(stream && { stream: true, stream_options: { include_usage: true } }),
    messages: system === undefined ? [] : [{ role: "system", content: system }],
  };
}

function request({ messages: opening = [], ...rest }: JsonObject, messages: Message[]): JsonObject {
  // DeepSeek's own API refuses an earlier assistant message without this field, and Groq one with it.
  const wantsReasoning = /^deepseek-(v\d|chat|reasoner|flash|pro)[\w.-]*$/.test(String(rest.model));
  const withReasoning = (message: Message): Message =>
    wantsReasoning && message.role === "assistant" ? { reasoning_content: "", ...message } : message;
  return { ...rest, messages: [...[opening].flat(), ...messages.map(withReasoning)] };
}

/** Some servers send arguments as an object. */
function withArgumentsAsText(completion: Json | undefined, body: string): Json | undefined {
  const entries = valueAt(completion, "/choices/0/message/tool_calls");
  for (const [index, entry] of Array.isArray(entries) ? entries.entries() : []) {
    const call = valueAt(entry, "/function");
    if (!isObject(call) || !isObject(call.arguments) || oversize(call)) continue;
    const keys = ["choices", 0, "message", "tool_calls", index, "function", "arguments"];
    call.arguments = argumentsText(call.arguments, body, keys);
  }
  return completion;
}

export const chat: Protocol = {
  path: () => "/chat/completions",
  headers: (key) => ({ ...(key && { authorization: `Bearer ${key}` }) }),
  template,
  toolsAt: "/tools",
  capAt: ["/max_completion_tokens", "/max_tokens"],
  request,
  completionOf: (body, names) =>
    isStream(body) ? joinStream(body, names) : withArgumentsAsText(parseJson(body), body),
};
