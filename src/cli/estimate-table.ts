import type { Estimate } from "../jobs/run/estimate.js";
import type { Block } from "../report/blocks.js";
import { money } from "../report/text.js";

export function estimateTable(models: Estimate[]): Block {
  const rows = models.map(({ model, requests, inputTokens, cachedTokens, outputTokens, cost, costUncached }) => [
    model,
    ...[requests, inputTokens, cachedTokens, outputTokens].map((count) => count.toLocaleString("en")),
    { text: money(cost), aside: cost === costUncached ? undefined : `${money(costUncached)} with no cache` },
  ]);
  return { type: "table", head: ["model", "requests", "tokens in", "cached", "tokens out", "cost"], rows };
}
