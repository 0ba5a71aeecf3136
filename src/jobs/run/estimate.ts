import { estimateTokenCount } from "tokenx";
import { itemAt } from "../../core/base/item-at.js";
import { parseJson } from "../../core/base/json.js";
import { valueAt } from "../../core/base/pointer.js";
import { stepsOf, type Case } from "../../core/domain/case.js";
import { needsBreakpoint } from "../../core/domain/hosts.js";
import { textOfMessage, type Message } from "../../core/domain/message.js";
import { isWorthCaching, slotsOf, type Run } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { oneByOne, playedWalk } from "../../core/generate/proof.js";
import { mostTurnsOf } from "../../core/simulate/next-step.js";
import { linesOf } from "../../core/simulate/user.js";
import type { World } from "../../core/world/world.js";
import { cachesOnlyMarked } from "../../io/endpoint/cache-marks.js";
import { costOf } from "../../io/endpoint/usage.js";
import type { Planned } from "./plan.js";

export interface Estimate {
  model: string;
  /** For a model that makes only each case's steps, and needs no correction. The tokens and the cost are theirs too. */
  requests: number;
  /** If every trial took all its turns, all that the user has to say, and a correction. */
  mostRequests: number;
  inputTokens: number;
  /** Those of them that a provider with a cache would read from it. */
  cachedTokens: number;
  outputTokens: number;
  /** With the cache, and without. Both are `null` where the model has no price. */
  cost: number | null;
  costUncached: number | null;
}

// What a chat template adds: its instructions on calling tools, and the marks round each message and call.
const tokensOfInstructions = 100;
const tokensAroundMessage = 5;
const tokensAroundCall = 20;
const tokensOfProse = 20;
/** Some templates write the tools' JSON with spaces, which adds 15% for Granite and SmolLM2. Others add nothing. */
const spacing = 1.07;

const tokensIn = (value: unknown): number => estimateTokenCount(JSON.stringify(value));

/** A model reads a message's text, and not the JSON that carries it. */
function tokensOfMessage(message: Message): number {
  const calls = Array.isArray(message.tool_calls) ? message.tool_calls : [];
  const ofCalls = calls.map((call) => tokensAroundCall + estimateTokenCount(`${valueAt(call, "/function/arguments")}`));
  return ofCalls.reduce(
    (sum, tokens) => sum + tokens,
    tokensAroundMessage + estimateTokenCount(textOfMessage(message)),
  );
}

function tokensOfMessages(messages: Message[]): number {
  return messages.reduce((sum, message) => sum + tokensOfMessage(message), 0);
}

/** A careful model makes calls to the case's own tool together, and all others in turn. */
function repliesOf(testCase: Case, world: World): { output: number; results: number }[] {
  const steps = stepsOf(testCase);
  const calling = (calls: unknown[]): number => tokensIn(calls) + calls.length * tokensAroundCall;
  if (!testCase.task && steps.length <= 1 && !steps[0]?.heard)
    return [{ output: calling([testCase.asked ?? testCase.messages]), results: 0 }];
  const firstOwn = testCase.task ? steps.length : steps.findIndex(({ tool }) => tool === testCase.tool);
  const replies = [...oneByOne(steps.slice(0, firstOwn)), steps.slice(firstOwn)].filter((reply) => reply.length > 0);
  const turns = playedWalk(replies, "", testCase, world);
  return (testCase.task || steps.length > 1 ? turns : turns.slice(0, -1)).map(({ calls, results = [], answer }) => ({
    output: calls.length > 0 ? calling(calls.map((call) => parseJson(call.arguments))) : tokensOfProse,
    results: [...results, answer ?? []]
      .flat()
      .reduce((sum, text) => sum + tokensAroundMessage + estimateTokenCount(text), 0),
  }));
}

/** What one trial of a careful model takes, apart from the tools and the system prompt. */
function sizeOf(testCase: Case, world: World): { requests: number; input: number; output: number } {
  const size = { requests: 0, input: 0, output: 0 };
  let conversation = tokensOfMessages(testCase.messages);
  for (const { output, results } of repliesOf(testCase, world)) {
    size.requests++;
    size.input += conversation;
    size.output += output;
    conversation += output + results;
  }
  return size;
}

/** The first request writes the tokens that all of them share to the cache, and the rest read them. */
function cacheUseOf(
  entry: ModelEntry,
  shared: number,
  requests: number,
  input: number,
): { cached: number; cacheWrites: number } {
  if (!cachesOnlyMarked(entry)) return { cached: Math.max(0, requests - 1) * shared, cacheWrites: 0 };
  if (entry.cacheControl) return { cached: Math.max(0, requests - 1) * shared, cacheWrites: shared };
  // Left to itself, OpenAI writes each whole request, and the next case never reads it.
  return { cached: 0, cacheWrites: shared > 0 && needsBreakpoint(entry.id) ? input : 0 };
}

export function estimate(
  run: Pick<Run, "suite" | "shard" | "requests">,
  { cases, world }: Pick<Planned, "cases" | "world">,
): Estimate[] {
  const totals = run.requests.map((template) => ({
    shared: tokensOfInstructions + spacing * tokensIn(template.body.tools ?? []) + tokensIn(run.suite.system ?? ""),
    isCached: isWorthCaching(template),
    requests: 0,
    mostRequests: 0,
    input: 0,
    output: 0,
  }));
  let position = 0;
  for (const testCase of cases) {
    const { requests, input, output } = sizeOf(testCase, world);
    for (const total of slotsOf(run, position++, testCase).flatMap(({ entry }) => totals[entry] ?? [])) {
      total.requests += requests;
      total.mostRequests += mostTurnsOf(testCase, run.suite) + linesOf(testCase, run.suite.confirm).length + 1;
      total.input += requests * total.shared + input;
      total.output += output;
    }
  }
  return run.suite.models.map((entry, index) => {
    const { shared, isCached, requests, mostRequests, input, output } = itemAt(totals, index);
    const { cached, cacheWrites } = cacheUseOf(entry, isCached && requests > 0 ? shared : 0, requests, input);
    return {
      model: entry.name,
      requests,
      mostRequests,
      inputTokens: Math.round(input),
      cachedTokens: Math.round(cached),
      outputTokens: Math.round(output),
      cost: costOf({ input, output, cached, cacheWrites }, entry) ?? null,
      costUncached: costOf({ input, output, cached: 0 }, entry) ?? null,
    };
  });
}
