import { oneLine } from "../core/base/text.js";
import type { Level } from "../core/domain/level.js";
import type { Overrides } from "../io/suite/load.js";
import type { Host } from "../jobs/run/connect.js";
import { duration } from "../report/text.js";
import { exitCodes } from "./exit-codes.js";
import { tell } from "./output.js";
import type { StatusLine } from "./status-line.js";

export interface SuiteFlags extends Omit<Overrides, "models" | "servers" | "levels" | "tell"> {
  level?: Level[];
  model?: string[];
  server?: string[];
  maxRequests?: number;
  maxCost?: number;
}

export function overridesOf({ model, server, level, ...rest }: SuiteFlags): Overrides {
  return { ...rest, models: model, servers: server, levels: level, tell };
}

/** A wait of this length is told whenever it comes, and so is a time of this length in which nothing got through. */
const longMs = 15_000;

/** A rate limit makes many short waits. Of those, one a minute is told, or two while nothing gets through. */
export function waitTeller(note: StatusLine["note"], clock = (): number => performance.now()): Host["onWait"] {
  const told = new Map<string, { at: number; until: number; wasStalled: boolean }>();
  return (model, { ms, stall }, cause) => {
    const [now, last] = [clock(), told.get(model)];
    const isStalled = stall !== undefined && stall.forMs + ms >= longMs;
    if (last) {
      const isLong = now + ms - Math.max(now, last.until) >= longMs;
      const isDue = now >= last.until && now - last.at >= (isStalled ? 30_000 : 60_000);
      if (!isLong && !isDue && (!isStalled || last.wasStalled)) return;
    }
    told.set(model, { at: now, until: now + ms, wasStalled: isStalled });
    const why = cause === "limit" ? `for the rate limit of ${model}` : `for ${model}, as its server asks`;
    const outlook =
      isStalled && stall.forMs >= 1000
        ? ` Nothing has got through for ${duration(stall.forMs)}; if that lasts, miscall gives up in ${duration(stall.leftMs)}.`
        : "";
    note(`Waiting ${duration(ms)} ${oneLine(why)}.${outlook}`);
  };
}

/** The process as a job sees it. The first Ctrl-C stops the sending and keeps what has come; the second ends all. */
export function hostOf({ maxRequests, maxCost }: SuiteFlags, status: StatusLine): Host {
  return {
    env: process.env,
    maxRequests,
    maxCost,
    begin(step) {
      status.clear();
      status.note(`${step}.`);
      return (share) => (share < 1 ? status.update(() => `  ${Math.floor(share * 100)}%`) : status.clear());
    },
    onWait: waitTeller(status.note),
    onStart(interrupt) {
      let first: number | undefined;
      const onSignal = (): void => {
        // npx passes a signal on, so one Ctrl-C may arrive twice.
        if (first !== undefined && performance.now() - first > 500) process.exit(exitCodes.inconclusive);
        if (first === undefined) status.note("Stopping. Press Ctrl-C again to leave at once.");
        first ??= performance.now();
        interrupt();
      };
      process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
    },
  };
}
