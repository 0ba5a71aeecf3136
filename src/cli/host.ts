import type { Overrides } from "../io/suite/load.js";
import type { Host } from "../jobs/run/connect.js";
import { exitCodes } from "./exit-codes.js";
import { tell } from "./output.js";
import type { StatusLine } from "./status-line.js";

export interface SuiteFlags extends Omit<Overrides, "models" | "servers" | "tell"> {
  model?: string[];
  server?: string[];
  maxRequests?: number;
  maxCost?: number;
}

export function overridesOf({ model, server, ...rest }: SuiteFlags): Overrides {
  return { ...rest, models: model, servers: server, tell };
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
