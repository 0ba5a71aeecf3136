import { increment } from "../base/counts.js";
import type { Split } from "../domain/case.js";

/** Chooses each case's split, so that the whole, and each constraint by itself, is half dev and half held-out. */
export interface SplitBalancer {
  /** `key` names the constraint, tool or strategy, and `casesLeft` counts the cases that are still to be made, this one too. */
  choose(key: string, casesLeft: number): Split;
  record(key: string, split: Split): void;
}

/** `available` are the splits that have a wording. */
export function splitBalancer(available: Set<Split>, random: () => number): SplitBalancer {
  // A lead is the number of dev cases less the number of held-out ones.
  let overallLead = 0;
  const leads = new Map<string, number>();

  function splitThatIsBehind(key: string, casesLeft: number): Split {
    const ownLead = leads.get(key) ?? 0;
    const needsAllThatAreLeft = Math.abs(overallLead) >= casesLeft;
    const lead = ownLead === 0 || needsAllThatAreLeft ? overallLead : ownLead;
    const isDevAhead = lead === 0 ? random() > 0.5 : lead > 0;
    return isDevAhead ? "held-out" : "dev";
  }

  return {
    choose(key, casesLeft) {
      const behind = splitThatIsBehind(key, casesLeft);
      const [only] = available;
      return only && available.size === 1 ? only : behind;
    },
    record(key, split) {
      const step = split === "dev" ? 1 : -1;
      overallLead += step;
      increment(leads, key, step);
    },
  };
}
