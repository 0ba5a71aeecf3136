import pLimit, { type LimitFunction } from "p-limit";
import { groupBy } from "../../core/base/group-by.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { pacer } from "../../io/endpoint/retry.js";
import { isLoopback } from "../../io/network/proxy.js";

/** The models behind one base URL, or one agent. They share its limits, and hold up no others. */
export interface Lane {
  entries: number[];
  limit: LimitFunction;
  pace(): number;
  place: "local" | "loopback" | "remote";
}

/** An agent runs on this computer, and its model may too. */
function placeOf({ agent, baseUrl }: ModelEntry): Lane["place"] {
  if (baseUrl === undefined) return agent ? "loopback" : "local";
  return isLoopback(new URL(baseUrl)) ? "loopback" : "remote";
}

export function lanesOf(models: ModelEntry[]): Lane[] {
  return groupBy(models, ({ agent, baseUrl }) => JSON.stringify(agent ?? baseUrl ?? "")).map((own) => {
    const perMinute = Math.min(...own.map((entry) => entry.requestsPerMinute ?? Infinity));
    return {
      entries: own.map((entry) => models.indexOf(entry)),
      limit: pLimit(Math.min(...own.map((entry) => entry.concurrency))),
      place: placeOf(own[0]),
      pace: pacer(Number.isFinite(perMinute) ? perMinute : undefined),
    };
  });
}

/**
 * Works on all lanes side by side, but for those that share this computer's processor, where two engines would slow
 * each other to a crawl: each local model has it to itself in turn, and servers on loopback come after them.
 */
export async function inLaneOrder(
  lanes: Lane[],
  work: (lane: Lane, entries: number[]) => Promise<unknown>,
): Promise<void> {
  const at = (place: Lane["place"]): Lane[] => lanes.filter((lane) => lane.place === place);
  const together = (own: Lane[]): Promise<unknown> => Promise.all(own.map((lane) => work(lane, lane.entries)));
  async function here(): Promise<void> {
    for (const lane of at("local")) for (const entry of lane.entries) await work(lane, [entry]);
    await together(at("loopback"));
  }
  await Promise.all([together(at("remote")), here()]);
}
