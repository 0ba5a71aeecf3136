import { exchangesBefore } from "../history.js";
import { requestsAt, topSites, type HardStrategy } from "./strategy.js";

/**
 * A plain request after many earlier exchanges. Each depth is a strategy of its own, so that the gate sees a model
 * that stops calling at just one of them.
 */
export function deepConversation(depth: number): HardStrategy {
  return {
    name: `deep-${depth}`,
    // Half of that goes to the same requests at the start of a conversation.
    weight: 3,
    hardships: (tool) =>
      topSites(tool).map((top) => ({
        trigger: `${depth}-exchanges`,
        requests: requestsAt(top, tool, (asked) =>
          exchangesBefore({ tool: tool.name, asked }, tool.world).length > 0 ? { asked, depth } : undefined,
        ),
      })),
  };
}
