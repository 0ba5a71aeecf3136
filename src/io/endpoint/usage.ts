import type { JsonObject } from "../../core/base/json.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { Usage } from "../../core/domain/trial.js";
import { countOr, objectOr } from "./protocols/loose.js";
import type { Exchange } from "./reply.js";

/** With the user's own provider key, OpenRouter's `cost` is only its fee. */
function reportedCost(usage: JsonObject, headers: Exchange["headers"]): number | undefined {
  const cost = countOr(usage.cost) ?? countOr(Number(headers["x-litellm-response-cost"] || NaN));
  const upstream = usage.is_byok ? countOr(objectOr(usage.cost_details).upstream_inference_cost) : undefined;
  return upstream === undefined ? cost : (cost ?? 0) + upstream;
}

/** `usage` is that of a chat completion. */
export function usageOf(usage: JsonObject, headers: Exchange["headers"]): Usage | undefined {
  const cost = reportedCost(usage, headers);
  if (usage.prompt_tokens === undefined && usage.completion_tokens === undefined && cost === undefined)
    return undefined;
  const details = objectOr(usage.prompt_tokens_details);
  const input = countOr(usage.prompt_tokens) ?? 0;
  return {
    input,
    // xAI counts reasoning outside `completion_tokens`, and only the total shows it.
    output: Math.max(countOr(usage.completion_tokens) ?? 0, (countOr(usage.total_tokens) ?? 0) - input),
    cached: countOr(details.cached_tokens ?? usage.prompt_cache_hit_tokens) ?? 0,
    cacheWrites: countOr(details.cache_write_tokens ?? usage.cache_creation_input_tokens),
    cost,
  };
}

/** What tokens cost by the entry's `price`. Anthropic reads its cache at a tenth, and it and OpenAI write at 1.25 times. */
export function costOf(
  { input, output, cached, cacheWrites = 0 }: Usage,
  { price, local, protocol }: ModelEntry,
): number | undefined {
  if (!price) return local ? 0 : undefined;
  const { cachedInput = price.input * (protocol === "messages" ? 0.1 : 1), cacheWrite = price.input * 1.25 } = price;
  const uncached = Math.max(0, input - cached - cacheWrites);
  return (uncached * price.input + cached * cachedInput + cacheWrites * cacheWrite + output * price.output) / 1e6;
}
