import type { Exchange } from "./reply.js";

/** A server that asks for a longer wait is not waited for. `--resume` can try again later. */
const longestWaitMs = 120_000;

function askedWait(headers: Exchange["headers"], now: number): number {
  const after = String(headers["retry-after"] ?? "");
  const waits = [Number(headers["retry-after-ms"] || NaN), Number(after || NaN) * 1000, Date.parse(after) - now];
  return Math.max(0, waits.find((wait) => !Number.isNaN(wait)) ?? 0);
}

/** How long to wait before a retry, in milliseconds; `undefined` for too long. `attempt` counts from 0. */
export function retryDelay(attempt: number, headers: Exchange["headers"] = {}, askedInBody = 0): number | undefined {
  const asked = askedWait(headers, Date.now()) || askedInBody;
  if (asked > longestWaitMs) return undefined;
  return asked ? asked * (1 + Math.random() / 5) : Math.min(500 * 2 ** attempt, 20_000) * (0.5 + Math.random() / 2);
}

/** Spaces requests evenly. The function that it returns books the next start, and says how far off that is. */
export function pacer(requestsPerMinute: number | undefined): () => number {
  let next = 0;
  return () => {
    if (!requestsPerMinute) return 0;
    const now = performance.now();
    const start = Math.max(next, now);
    next = start + 60_000 / requestsPerMinute;
    return start - now;
  };
}
