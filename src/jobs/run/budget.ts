import type { Usage } from "../../core/domain/trial.js";

export interface Caps {
  maxRequests?: number;
  maxCost?: number;
}

/** What one command may still send. Every request counts, retries and correction turns too. */
export interface Budget {
  /** Aborts, with the reason in words, when nothing more is to be sent. */
  stopped: AbortSignal;
  sent(): number;
  admit(): boolean;
  spend(usage: Usage | undefined, model: string): void;
  stop(reason: string): void;
}

export function createBudget({ maxRequests = Infinity, maxCost }: Caps): Budget {
  const controller = new AbortController();
  const stop = (reason: string): void => controller.abort(reason);
  let sent = 0;
  let spent = 0;
  return {
    stopped: controller.signal,
    sent: () => sent,
    stop,
    admit() {
      if (sent >= maxRequests) stop(`the limit of ${maxRequests} requests was reached`);
      if (maxCost !== undefined && spent >= maxCost) stop(`the cost cap of ${maxCost} was reached`);
      if (controller.signal.aborted) return false;
      sent++;
      return true;
    },
    spend(usage, model) {
      spent += usage?.cost ?? 0;
      if (maxCost !== undefined && usage?.cost === undefined) {
        stop(`the cost cap cannot be kept, since the cost of ${model} is not known; give it a "price" in the suite`);
      }
    },
  };
}
