import { itemAt } from "../../core/base/item-at.js";
import type { Json, JsonObject } from "../../core/base/json.js";
import { valueAt, withValueAt } from "../../core/base/pointer.js";
import type { Message } from "../../core/domain/message.js";
import type { RequestTemplate } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { familyOf } from "../../core/metrics/family.js";
import { standardize } from "../../core/schema/flavours.js";
import { strictRules } from "../../core/schema/strict-rules.js";
import { strictFormOf } from "../../core/schema/strict.js";
import type { Tool } from "../../core/schema/tools.js";
import { wireNames } from "./names.js";
import { historyWriter } from "./history.js";
import { protocolOf } from "./protocols/index.js";
import type { SentTool } from "./protocols/protocol.js";

export function requestTemplate(entry: ModelEntry, tools: Tool[], system: string | undefined): RequestTemplate {
  const names = wireNames(tools.map(({ name }) => name));
  const { forms, notStrict } = strictForms(entry, tools);
  const sent = tools.map((tool): SentTool => ({
    name: names.get(tool.name) ?? tool.name,
    description: tool.description,
    parameters: forms.get(tool) ?? asObject(standardize(tool.parameters)),
    isStrict: forms.has(tool),
    readOnly: tool.readOnly ?? false,
  }));
  const own = protocolOf(entry).template(entry, sent, system);
  // A null in `params` takes out a field that miscall would send.
  const isKept = ([key, value]: [string, Json]): boolean =>
    value !== null || !(Object.hasOwn(own, key) || key === "stream_options");
  return { body: Object.fromEntries(Object.entries({ ...own, ...entry.params }).filter(isKept)), notStrict };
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
  if (!strict || strict === "gemini") return { forms, notStrict: {} };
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

/** The most tokens that a request lets its reply have, if it says. */
export function tokenCapOf(entry: ModelEntry, body: JsonObject): number | undefined {
  const cap = protocolOf(entry)
    .capAt.map((path) => valueAt(body, path))
    .find(Boolean);
  return typeof cap === "number" && cap > 0 ? cap : undefined;
}

export interface Prompt {
  messages: Message[];
  /** The tools to send, where that is not all of them. */
  offered?: string[];
  /** Two cases may open alike, so each request names its own. */
  caseId?: string;
}

/** Writes requests. `names` are the suite's tools, in order. */
export function requestWriter(
  entry: ModelEntry,
  template: JsonObject,
  names: string[],
): (prompt: Prompt) => JsonObject {
  const { request, toolsAt } = protocolOf(entry);
  const writeHistory = historyWriter(entry.family ?? familyOf([entry.id]), wireNames(names));
  const offering = (offered: string[]): JsonObject => {
    const tools = [valueAt(template, toolsAt) ?? []].flat();
    return withValueAt(
      template,
      toolsAt,
      tools.filter((_, index) => offered.includes(itemAt(names, index))),
    );
  };
  return ({ messages, offered }) => request(offered ? offering(offered) : template, writeHistory(messages));
}
