import { itemAt } from "../../../../core/base/item-at.js";
import type { Json, JsonObject } from "../../../../core/base/json.js";
import type { Message } from "../../../../core/domain/case.js";
import type { RequestTemplate } from "../../../../core/domain/run.js";
import type { ModelEntry } from "../../../../core/domain/suite.js";
import { familyOf } from "../../../../core/metrics/family.js";
import { standardize } from "../../../../core/schema/flavours.js";
import { strictRules } from "../../../../core/schema/strict-rules.js";
import { strictFormOf } from "../../../../core/schema/strict.js";
import type { Tool } from "../../../../core/schema/tools.js";
import { wireNames } from "../../names.js";
import { historyWriter } from "./history.js";

/** Anthropic refuses a request with more. */
const mostCacheBreakpoints = 4;

/** The least that will do: each further field draws a 400 from some server, so those are the model's own `params`. */
export function requestTemplate(entry: ModelEntry, tools: Tool[], system: string | undefined): RequestTemplate {
  const names = wireNames(tools.map(({ name }) => name));
  const { forms, notStrict } = strictForms(entry, tools);
  const hinted = new Set(entry.cacheControl ? tools.filter((tool) => tool.readOnly).slice(-mostCacheBreakpoints) : []);
  const sent = tools.map((tool): JsonObject => {
    const hint = hinted.has(tool) && { cache_control: { type: "ephemeral" } };
    const strict = forms.get(tool);
    const definition = {
      name: names.get(tool.name) ?? tool.name,
      ...(tool.description !== undefined && { description: tool.description }),
      parameters: strict ?? asObject(standardize(tool.parameters)),
      ...(strict && { strict: true }),
      ...(entry.cacheControl === "litellm" && hint),
    };
    return { type: "function", function: definition, ...(entry.cacheControl === "openrouter" && hint) };
  });
  const body: JsonObject = {
    model: entry.id,
    tools: sent,
    ...(entry.stream && { stream: true, stream_options: { include_usage: true } }),
    ...entry.params,
    messages: system === undefined ? [] : [{ role: "system", content: system }],
  };
  if (body.stream_options === null) delete body.stream_options;
  return { body, notStrict };
}

/** OpenAI refuses parameters that do not say that they are an object, with properties. */
function asObject(parameters: JsonObject): JsonObject {
  return { type: "object", ...parameters, properties: parameters.properties ?? {} };
}

function strictForms(
  { strict }: ModelEntry,
  tools: Tool[],
): { forms: Map<Tool, JsonObject>; notStrict: Record<string, string> } {
  const forms = new Map<Tool, JsonObject>();
  if (!strict) return { forms, notStrict: {} };
  const rules = strictRules[strict];
  const refused: [string, string][] = [];
  const left = { ...rules.perRequest };
  for (const tool of tools) {
    const form = strictFormOf(tool.schema, rules);
    if ("obstacle" in form) refused.push([tool.name, form.obstacle]);
    else if (left.tools < 1 || form.optional > left.optional || form.unions > left.unions) {
      refused.push([tool.name, `the request is at ${rules.provider}'s limit for strict tools`]);
    } else {
      forms.set(tool, form.parameters);
      left.tools -= 1;
      left.optional -= form.optional;
      left.unions -= form.unions;
    }
  }
  if (rules.allOrNone && refused.length) {
    refused.push(
      ...[...forms.keys()].map(({ name }): [string, string] => [
        name,
        `${rules.provider} takes all tools as strict, or none`,
      ]),
    );
    forms.clear();
  }
  return { forms, notStrict: Object.fromEntries(refused) };
}

export interface Prompt {
  messages: Message[];
  /** The tools to send, where that is not all of them. */
  offered?: string[];
}

/** Writes request bodies. `names` are the suite's tools, in order. What all requests share is serialized once. */
export function bodyWriter({ body }: RequestTemplate, names: string[], family?: string): (prompt: Prompt) => string {
  const { messages: opening, ...rest } = body as JsonObject & { messages: Json[]; tools: Json[] };
  const shared = JSON.stringify(rest).slice(0, -1);
  // DeepSeek's own API refuses an earlier assistant message without this field, and Groq one with it.
  const wantsReasoning = /^deepseek-(v\d|chat|reasoner)[\w.-]*$/.test(String(body.model));
  const withReasoning = (message: Message): Message =>
    message.role === "assistant" ? { reasoning_content: "", ...message } : message;
  const writeHistory = historyWriter(family ?? familyOf([String(body.model)]), wireNames(names));
  return ({ messages: scripted, offered }) => {
    const messages = writeHistory(scripted);
    const all = [...opening, ...(wantsReasoning ? messages.map(withReasoning) : messages)];
    if (!offered) return `${shared},"messages":${JSON.stringify(all)}}`;
    return JSON.stringify({
      ...rest,
      tools: rest.tools.filter((_, index) => offered.includes(itemAt(names, index))),
      messages: all,
    });
  };
}
