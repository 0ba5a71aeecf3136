import { setImmediate } from "node:timers/promises";
import type { FullTrial } from "../../core/domain/trial.js";
import type { StoredRun } from "./stored-run.js";

/**
 * Writes the trials that end in one turn of the event loop in one transaction, which costs little more than a single
 * one. The promise settles once the trial is stored, so a caller that awaits it never runs ahead of the database.
 */
export function groupCommit(stored: StoredRun): (trial: FullTrial) => Promise<void> {
  const waiting: FullTrial[] = [];
  let commit = Promise.resolve();
  return (trial) => {
    if (waiting.push(trial) === 1) {
      commit = setImmediate().then(() => {
        const trials = waiting.splice(0);
        stored.inOneTransaction(() => trials.forEach(stored.save));
      });
    }
    return commit;
  };
}
