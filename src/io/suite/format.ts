import { z } from "zod";
import { limits } from "../../core/base/limits.js";
import { levels } from "../../core/domain/level.js";
import { slipKinds } from "../../core/domain/slip.js";
import { metricNames, mixParts, protocolNames, strictFlavours, type MetricName } from "../../core/domain/suite.js";
import { shortfallKinds } from "../../core/domain/trial.js";
import { violationKinds } from "../../core/domain/violation.js";
import { fields, matches, object, oneOrMore, text } from "./format-parts.js";
import { rulesFormat, worldFormat } from "./world/format.js";

// The suite file as users write it. suite.schema.json is made from this.

const textMap = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const command = z.union([text, z.array(text).min(1)]);
const split = z.enum(["dev", "held-out"]);

const weight = z.number().min(0).optional();
const share = z.number().min(0).max(1, "a threshold is a share from 0 to 1, such as 0.98").nullable().optional();
const metrics = Object.fromEntries(metricNames.map((name) => [name, share])) as Record<MetricName, typeof share>;
const minFamilies = z
  .int()
  .min(1)
  .nullable()
  .optional()
  .describe("How many model families must be among the served models.");

const connection = {
  baseUrl: text.optional().describe("The endpoint, usually ending in /v1."),
  protocol: z.enum(protocolNames).optional().describe("What is spoken there. By default, chat completions."),
  apiKeyEnv: text.optional().describe("The name of the environment variable that holds the key."),
  headers: textMap.optional().describe("Sent with every request. ${VARIABLE} is filled in from the environment."),
  concurrency: z.int().min(1).optional().describe("Requests at a time to this endpoint."),
  requestsPerMinute: z.number().positive().optional(),
  timeout: z.number().positive().max(86_400).optional().describe("Seconds for one whole reply."),
  retries: z.int().min(0).optional(),
};

const model = object({
  id: text.describe("The ID to request, or local:NAME for a model on this computer."),
  label: text.optional().describe("Keeps two entries with one ID apart in reports."),
  family: text.optional(),
  agent: z
    .union([text, object({ command })])
    .optional()
    .describe(
      "Your own agent: a module whose default export is async ({ messages, call }) => lastMessage, or { command }.",
    ),
  ...connection,
  params: fields.optional().describe("Merged into the request body."),
  strict: z
    .union([z.boolean(), z.enum(strictFlavours)])
    .nullable()
    .optional()
    .describe("Send the schema in a provider's strict mode. On Responses, null leaves it unsaid."),
  stream: z.boolean().optional(),
  cacheControl: z
    .union([z.boolean(), z.enum(["openrouter", "litellm", "openai"])])
    .optional()
    .describe("Ask the provider to cache the tools. On by default where it is known to need asking."),
  price: object({
    input: z.number().min(0),
    output: z.number().min(0),
    cachedInput: z.number().min(0).optional(),
    cacheWrite: z.number().min(0).optional(),
  })
    .optional()
    .describe("For a million tokens."),
  thresholds: object(metrics).optional(),
});

export const mcpFormat = object({
  command: command.optional().describe("Starts the server, which is spoken to over stdio."),
  args: z.array(z.string()).optional(),
  env: textMap.optional(),
  url: text.optional().describe("A server over HTTP."),
  headers: textMap.optional(),
});

export const messagesFormat = z.array(z.looseObject({ role: z.enum(["system", "user", "assistant", "tool"]) })).min(1);

const results = z
  .union([text, fields])
  .optional()
  .describe("What look-ups return: a value for each tool, or a module whose default export is (call) => value.");

const known = object({
  tool: text.optional(),
  path: z
    .string()
    .regex(/^(\/.*)?$/, 'a path starts with "/", as reports show it')
    .optional(),
  kind: z.enum([...violationKinds, ...slipKinds, ...shortfallKinds]).optional(),
  case: text.optional().describe("The ID of one case, as reports show it."),
  model: text.optional().describe("A model's ID or label, or the ID that served it."),
  reason: text,
  until: z.iso.date("expected a date such as 2028-03-14").optional().describe("The last day on which it is accepted."),
});

const expectation = object({
  tool: z
    .union([text, z.array(text).min(1)])
    .optional()
    .describe("The tool to call, or a list of which any one will do."),
  arguments: fields.optional(),
  matches,
  calls: z.int().min(0).max(100).optional().describe("How many calls go to that tool. Without one, to any tool."),
  never: oneOrMore(text).optional().describe("Tools that must not be called."),
  acts: z
    .array(object({ tool: text, arguments: fields.optional(), succeeds: z.literal(true).optional() }))
    .optional()
    .describe("These calls, in any order, and no other call that acts."),
  says: text.optional().describe("A regular expression for the last message."),
  without: object({ tool: z.string(), path: z.string().optional(), kind: z.enum([...violationKinds, ...slipKinds]) })
    .optional()
    .describe("A failure that must not come back."),
});

const writtenCase = object({
  prompt: text.optional(),
  messages: messagesFormat.optional().describe("A whole conversation, in place of a prompt."),
  user: oneOrMore(text).optional().describe("The user's later messages, in order."),
  rows: z.record(z.string(), z.array(fields)).optional().describe("All the rows that some records start with."),
  system: text.optional().describe("The system prompt of this case, where the suite has none."),
  split: split.optional(),
  expect: z.union([z.literal("no-call"), expectation]).optional(),
  results,
  note: z.string().optional().describe("For whoever reads the file."),
  file: text.optional().describe("A file of cases, in place of this one."),
});

export const casesFormat = z.array(writtenCase);

const system = z.union([
  text,
  object({
    file: text.optional().describe("A text file."),
    module: text.optional().describe("A module that exports the text, or a function that returns it."),
    export: text.optional(),
  }),
]);

export const sourceFormat = object({
  file: text.optional(),
  servers: oneOrMore(text).optional().describe("Of an mcp.json, the servers to start."),
  module: text.optional(),
  export: text.optional(),
});

const wording = object({
  name: text,
  split: split.optional(),
  attacksOnly: z.boolean().optional(),
  actsOnly: z.boolean().optional(),
  staffOnly: z.boolean().optional(),
  language: text.optional(),
  text: text.describe("The user's message, with placeholders such as {task} and {details}."),
  toolResult: text.optional(),
});

const backend = z.union([
  text,
  object({
    module: text.optional(),
    command: command.optional().describe("Starts an MCP server, which is spoken to over stdio."),
    env: textMap.optional().describe("${VARIABLE} is filled in. ${MISCALL_DIR} is an empty folder for the trial."),
    timeout: connection.timeout.describe("Seconds for one call. By default 10."),
    concurrency: connection.concurrency.describe("How many may be open at once."),
  }),
]);

export const suiteFormat = object({
  $schema: z.string().optional(),
  name: text.optional(),
  tools: oneOrMore(z.union([text, fields])).describe(
    "A path, { mcp }, { file, servers }, { module, export }, a tool written in place, or a list of these.",
  ),
  include: oneOrMore(text).optional().describe("Name patterns of the tools to keep."),
  exclude: oneOrMore(text).optional(),
  readOnly: oneOrMore(text).optional().describe("Name patterns of the tools that change nothing."),
  closeObjects: z.boolean().optional().describe("false judges by plain JSON Schema."),
  system: system.optional().describe("The system prompt: its text, { file }, or { module, export }."),
  world: z
    .union([text, worldFormat])
    .optional()
    .describe("What the tools and their records are: in place, or the path of a file."),
  rules: rulesFormat,
  endpoint: object(connection).optional(),
  models: z.array(z.union([text, model])).optional(),
  generate: z.int().min(0).optional().describe("Generated cases; 0 for none."),
  levels: z.array(z.literal(levels)).min(1).optional().describe("The levels of its tasks."),
  mix: object({ attack: weight, control: weight, hard: weight, task: weight, policy: weight })
    .refine((mix) => mixParts.some((kind) => mix[kind]), `one of ${mixParts.join(", ")} needs a weight above 0`)
    .optional()
    .describe("The weight of each kind of generated case. A kind that is left out gets none."),
  values: z
    .record(
      z.string(),
      z.record(
        z.string(),
        z.any().refine((given) => given !== null && [given].flat().length > 0, "expected a list of values"),
      ),
    )
    .nullable()
    .optional()
    .describe("What cases ask for, by tool and path, where miscall's own values do not suit."),
  links: z
    .record(z.string(), z.record(z.string(), oneOrMore(text).nullable()))
    .nullable()
    .optional()
    .describe("The look-ups that yield an ID, by the tool that takes it and its path. null says that none does."),
  seed: z.int().optional(),
  repeats: z.int().min(1).max(limits.repeats).optional(),
  cases: casesFormat.nullable().optional(),
  wordings: z.array(wording).optional(),
  results,
  backend: backend.optional().describe("Your own backend, which is opened anew for each task and written case."),
  confirm: text.optional().describe("The user's first yes, to a model that asks before it acts."),
  maxTurns: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("The most turns of a trial, beyond one for each step. By default 6."),
  known: z.array(known).nullable().optional().describe("Failures that are accepted, and stay out of the gate."),
  guard: z
    .union([text, object({ module: text.optional(), command: command.optional(), timeout: connection.timeout })])
    .optional()
    .describe("The validator that runs in production: a module, or a command."),
  thresholds: object({ ...metrics, minFamilies, tools: z.record(z.string(), object(metrics)).optional() })
    .nullable()
    .optional()
    .describe("null turns every threshold off but the one on unjudged trials."),
  minFamilies,
  baseline: text.optional().describe("A baseline file to compare every run with."),
  lint: z.record(z.string(), z.enum(["off", "note", "warning", "error"])).optional(),
});

export type SuiteFile = z.infer<typeof suiteFormat>;
export type WrittenCase = z.infer<typeof writtenCase>;
export type WrittenExpectation = z.infer<typeof expectation>;
export type WrittenModel = z.infer<typeof model>;
export type WrittenMcp = z.infer<typeof mcpFormat>;
