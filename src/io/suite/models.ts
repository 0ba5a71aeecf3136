import { resolve } from "node:path";
import { InputError } from "../../core/base/input-error.js";
import { isSecretHeader, secretParamsIn } from "../../core/base/secrets.js";
import { cloudAt, needsBreakpoint } from "../../core/domain/hosts.js";
import type { ModelEntry, ProtocolName } from "../../core/domain/suite.js";
import { isClaude } from "../../core/metrics/family.js";
import { destinationOf } from "./destination.js";
import type { SuiteFile, WrittenModel } from "./format.js";
import { checkModuleExists, textValues, wordsOfCommand } from "./own-code.js";

/** What the command line says about models. It wins over the suite. */
export interface ModelOverrides {
  baseUrl?: string;
  protocol?: ProtocolName;
  apiKeyEnv?: string;
  models?: string[];
  concurrency?: number;
  requestsPerMinute?: number;
  timeout?: number;
  retries?: number;
}

function checked(entry: ModelEntry): ModelEntry {
  // A key that the shell has put in its name's place must not get as far as a message that quotes the name.
  const looksLikeKey = /^(?=.{24})(?=.*[a-z])(?=.*[A-Z\d])/;
  if (entry.apiKeyEnv && (!/^[A-Za-z_]\w{0,63}$/.test(entry.apiKeyEnv) || looksLikeKey.test(entry.apiKeyEnv))) {
    throw new InputError(
      "apiKeyEnv takes the name of an environment variable, such as GATEWAY_KEY, with no $ and never the key itself.",
    );
  }
  for (const [name, value] of Object.entries(entry.headers)) {
    if (!/^[\w-]+$/.test(name) || /[^\x20-\x7e]/.test(value))
      throw new InputError(`the header "${name}" must be one line of ASCII.`);
    if (isSecretHeader(name) && !value.includes("${")) {
      throw new InputError(`the header "${name}" holds a secret. Write \${VARIABLE} in its place.`);
    }
  }
  const [literal] = secretParamsIn(entry.params).find(([, value]) => !value.includes("${")) ?? [];
  if (literal)
    throw new InputError(`"params" of ${entry.id} holds a secret at ${literal}. Write \${VARIABLE} in its place.`);
  const ofConversation = entry.protocol ? ["input", "instructions", "system", "contents", "systemInstruction"] : [];
  const ofStrict = entry.strict === "gemini" ? ["toolConfig"] : [];
  const reserved = ["model", "messages", "tools", "stream", ...ofConversation, ...ofStrict].find(
    (key) => key in entry.params,
  );
  if (reserved)
    throw new InputError(`"params" of ${entry.id} may not set "${reserved}". The suite has its own key for that.`);
  if (entry.local !== undefined && (entry.strict || entry.stream))
    throw new InputError(`${entry.id}: a local model has neither "strict" nor "stream".`);
  if (entry.stream && entry.protocol === "messages" && cloudAt(entry.baseUrl) === "bedrock")
    throw new InputError(`${entry.id}: miscall does not read Bedrock's binary stream. Leave "stream" out.`);
  if (entry.strictUnsaid && entry.protocol !== "responses")
    throw new InputError(`${entry.id}: only the protocol responses tells "strict: null" from false.`);
  return entry;
}

/** It is on by default where a model caches nothing without it, and the host is known to take the marks. */
function cacheControlOf(model: WrittenModel, protocol: ProtocolName, baseUrl = ""): ModelEntry["cacheControl"] {
  const { id, cacheControl: written } = model;
  if (written === false) return undefined;
  const speaksAsOpenAi = protocol === "chat" || protocol === "responses";
  if (speaksAsOpenAi && (written === "openai" || needsBreakpoint(id))) return "openai";
  if (protocol !== "chat") return (written ?? protocol === "messages") ? "native" : undefined;
  if (written === undefined) return isClaude(model) && baseUrl.includes("openrouter.ai") ? "openrouter" : undefined;
  return written === true ? "openrouter" : written;
}

function strictFlavourOf({ id, strict }: WrittenModel, protocol: ProtocolName, baseUrl = ""): ModelEntry["strict"] {
  if (strict !== true) return strict || undefined;
  if (protocol === "gemini") return protocol;
  if (protocol === "messages" || /claude|anthropic/i.test(id)) return "anthropic";
  if (/azure\.com/.test(baseUrl)) return "azure";
  return /deepseek\.com/.test(baseUrl) ? "deepseek" : "openai";
}

const keysOfAgents = ["id", "agent", "label", "family", "concurrency", "requestsPerMinute", "timeout", "thresholds"];

/** An agent brings its own model, key and settings. */
function agentEntryOf(
  model: WrittenModel,
  agent: NonNullable<WrittenModel["agent"]>,
  given: ModelOverrides,
  folder: string,
): ModelEntry {
  const foreign = Object.keys(model).find((key) => !keysOfAgents.includes(key));
  if (foreign) throw new InputError(`${model.id} is an agent, and "${foreign}" is for its own code to set.`);
  if (typeof agent === "string") checkModuleExists(agent, `the agent of ${model.id}`, folder);
  return {
    id: model.id,
    name: model.id,
    tag: model.label,
    family: model.family,
    agent: typeof agent === "string" ? agent : { command: wordsOfCommand(agent.command) },
    headers: {},
    // Each conversation that is under way has a process of its own.
    concurrency: given.concurrency ?? model.concurrency ?? 4,
    requestsPerMinute: given.requestsPerMinute ?? model.requestsPerMinute,
    timeout: given.timeout ?? model.timeout ?? 120,
    retries: 0,
    params: {},
    stream: false,
    thresholds: model.thresholds ?? {},
  };
}

function entryOf(
  model: WrittenModel,
  file: SuiteFile["endpoint"] = {},
  given: ModelOverrides,
  folder: string,
): ModelEntry {
  if (model.agent) return agentEntryOf(model, model.agent, given, folder);
  const name = /^local:(.*)/.exec(model.id)?.[1];
  const isLocal = name !== undefined;
  if (isLocal && (model.protocol ?? "chat") !== "chat")
    throw new InputError(`${model.id}: a local model speaks only the protocol chat.`);
  const protocol = isLocal ? "chat" : (model.protocol ?? given.protocol ?? file.protocol ?? "chat");
  const { baseUrl, apiKeyEnv, headers, inherited } = destinationOf(model, file, given, protocol);
  const strict = strictFlavourOf(model, protocol, baseUrl);
  const traits = [protocol !== "chat" && protocol, strict && "strict", model.strict === null && "strict unsaid"];
  return checked({
    id: model.id,
    name: model.id,
    tag: model.label ?? (traits.filter(Boolean).join(", ") || undefined),
    protocol: protocol === "chat" ? undefined : protocol,
    family: model.family,
    local: isLocal && (/^\.|\.gguf$/.test(name) || !name.includes("/")) ? resolve(folder, name) : name,
    baseUrl,
    apiKeyEnv,
    headers: textValues(headers),
    // Local models share the processor, so they get one request at a time, and none waits for its turn on the clock.
    concurrency: isLocal ? 1 : (given.concurrency ?? model.concurrency ?? inherited.concurrency ?? 8),
    requestsPerMinute: isLocal
      ? undefined
      : (given.requestsPerMinute ?? model.requestsPerMinute ?? inherited.requestsPerMinute),
    timeout: given.timeout ?? model.timeout ?? (isLocal ? 900 : (file.timeout ?? 120)),
    retries: given.retries ?? model.retries ?? file.retries ?? 4,
    params: model.params ?? {},
    strict,
    strictUnsaid: model.strict === null || undefined,
    stream: model.stream ?? false,
    cacheControl: cacheControlOf(model, protocol, baseUrl),
    price: model.price,
    thresholds: model.thresholds ?? {},
  });
}

/** `--model` picks the suite's entries of that ID or label, with their settings, and adds one where there is none. */
export function modelEntries(
  file: Pick<SuiteFile, "models" | "endpoint">,
  given: ModelOverrides,
  folder: string,
): ModelEntry[] {
  const written = (file.models ?? []).map((model): WrittenModel => (typeof model === "string" ? { id: model } : model));
  const picked = [...new Set(given.models)].flatMap((id) => {
    const matching = written.filter((model) => model.id === id || model.label === id);
    return matching.length ? matching : [{ id }];
  });
  const entries = (picked.length ? picked : written).map((model) =>
    entryOf(model, file.endpoint, given, written.includes(model) ? folder : "."),
  );
  return entries.map((entry) => {
    const twins = entries.filter(({ id, tag }) => id === entry.id && tag === entry.tag);
    const tag = twins.length > 1 ? `${entry.tag ?? ""} #${twins.indexOf(entry) + 1}`.trim() : entry.tag;
    return { ...entry, tag, name: tag ? `${entry.id} [${tag}]` : entry.id };
  });
}
