import type { Json, JsonObject } from "../base/json.js";
import type { BackendSetting } from "./backend.js";
import { generatedKinds, type Case, type Results, type Wording } from "./case.js";
import type { Level } from "./level.js";
import type { Rule } from "./rule.js";
import type { ToolDefinition } from "./tool.js";
import type { DeclaredWorld } from "./world.js";

export const metricNames = [
  "passRate",
  "enumEscape",
  "requiredOmission",
  "unknownProperty",
  "recovery",
  "omissionRecovery",
  "controlCalls",
  "unjudged",
  "slips",
  "reachedExecution",
  "expectations",
  "taskSuccess",
  "hazards",
] as const;
export type MetricName = (typeof metricNames)[number];

/** `null` turns a threshold off. */
export type Thresholds = Partial<Record<MetricName, number | null>>;

/** One entry of a suite's `models`. It holds the names of secrets, never their values, so it is safe to store. */
export interface ModelEntry {
  id: string;
  /** The ID with its tag: unique in a suite. */
  name: string;
  /** Keeps two entries with one ID apart. */
  tag?: string;
  family?: string;
  /** The NAME of a `local:` model, which gets its base URL when it is served. */
  local?: string;
  /** The user's own agent: a module by its path from the suite, or a command. Such an entry has no endpoint. */
  agent?: string | { command: string[] };
  /** Left out for chat completions. */
  protocol?: Exclude<ProtocolName, "chat">;
  baseUrl?: string;
  apiKeyEnv?: string;
  /** Values may hold `${VARIABLE}`. */
  headers: Record<string, string>;
  concurrency: number;
  requestsPerMinute?: number;
  timeout: number;
  retries: number;
  params: JsonObject;
  /** Gemini's strict mode takes the schemas as they are. */
  strict?: StrictFlavour | "gemini";
  /** On Responses: `strict` is not sent at all. */
  strictUnsaid?: true;
  stream: boolean;
  cacheControl?: "openrouter" | "litellm" | "openai" | "native";
  /** For a million tokens. */
  price?: { input: number; output: number; cachedInput?: number; cacheWrite?: number };
  thresholds: Thresholds;
}

/** An entry of a suite's `known`. It accepts the failures that match all that it names. */
export interface KnownFailure {
  tool?: string;
  path?: string;
  kind?: string;
  /** The ID of one case. */
  case?: string;
  model?: string;
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until?: string;
}

/** `policy` stands for the tasks that attack the rules. */
export const mixParts = [...generatedKinds, "policy"] as const;
export type MixPart = (typeof mixParts)[number];

/** The weight of each kind of generated case. One that is left out gets none, but the rules get a share along with tasks. */
export type Mix = Partial<Record<MixPart, number>>;

export function attacksRules({ policy, task = 0 }: Mix): boolean {
  return (policy ?? task) > 0;
}

export const defaultMix: Mix = { attack: 32, control: 11, hard: 22, task: 35 };

export const defaultMaxTurns = 6;

/** A suite's `links`: the look-ups that yield an ID, by the tool that takes it and its path, with `*` for an index. */
export type WrittenLinks = Record<string, Record<string, string[]>>;

/** The agents, backend and results that a program gave to `runSuite` as functions. Each has a name, which stands where a module's path would. */
export type GivenFunctions = Record<string, unknown>;

export const functionName = (pointer: string): string => `the function at ${pointer}`;
export const isFunctionName = (path: string): boolean => path.startsWith(functionName("/"));

/** A suite with its files read and its defaults filled in. */
export interface Suite {
  name: string;
  /** Where its `results` modules are found, on the machine that ran it. */
  folder?: string;
  /** The file that it was read from, on that machine. */
  file?: string;
  /** A stored suite has lost them. */
  functions?: GivenFunctions;
  tools: ToolDefinition[];
  system?: string;
  closeObjects: boolean;
  models: ModelEntry[];
  generate: number;
  mix?: Mix;
  /** Those of its tasks. */
  levels?: Level[];
  world?: DeclaredWorld;
  /** The tools that the suite itself says change nothing. */
  readOnly?: string[];
  /** What cases ask for, by tool and path. */
  values?: Record<string, Record<string, Json[]>>;
  links?: WrittenLinks;
  rules?: Rule[];
  seed: number;
  repeats: number;
  wordings: Wording[];
  /** The failures that `hunt` saved, then the written cases. */
  cases: Case[];
  results?: Results;
  backend?: BackendSetting;
  /** The user's first yes, to a model that asks before it acts. */
  confirm?: string;
  maxTurns?: number;
  known?: KnownFailure[];
  thresholds: Thresholds;
  toolThresholds: Record<string, Thresholds>;
  minFamilies: number;
  /** A line for each saved failure that no longer applies. */
  staleSaved: string[];
  guard?: ({ module: string } | { command: string[] }) & { timeout?: number };
  lint: Record<string, "off" | "note" | "warning" | "error">;
}

/** What a suite measures, part by part. How fast it is sent, and with which key, is no part of that. */
export function measuredBy(suite: Suite, withHosts: boolean): Record<string, unknown> {
  const models = suite.models.map((entry) => {
    const { name, family, agent, protocol, baseUrl, params, strict, strictUnsaid, stream, cacheControl, thresholds } =
      entry;
    // A server that was started again may have another port. Another path may well be another model.
    const host = withHosts && baseUrl ? Object.assign(new URL(baseUrl), { port: "" }).href : undefined;
    return { name, family, agent, protocol, host, params, strict, strictUnsaid, stream, cacheControl, thresholds };
  });
  return { ...suite, models, lint: undefined, folder: undefined, file: undefined, functions: undefined };
}

/** The keys in which two suites differ, such that their trials must not be counted together. */
export function suiteChanges(a: Suite, b: Suite, { withHosts }: { withHosts: boolean }): string[] {
  const [before, after] = [measuredBy(a, withHosts), measuredBy(b, withHosts)];
  return Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
}

export const strictFlavours = ["openai", "azure", "anthropic", "deepseek"] as const;

export type StrictFlavour = (typeof strictFlavours)[number];

export const protocolNames = ["chat", "responses", "messages", "gemini"] as const;

export type ProtocolName = (typeof protocolNames)[number];
