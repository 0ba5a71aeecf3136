import { digestOf } from "../metrics/history.js";
import { summarize, type Summary } from "../metrics/summary.js";
import { isStoreFailure } from "../store/database.js";
import type { Store } from "../store/store.js";
import type { StoredRun } from "../store/stored-run.js";

export function summaryOf(stored: StoredRun, store: Store): Summary {
  return summarize(stored.run, stored.cases(), store.list());
}

/** Sums a run up, and keeps how it ended. On a full disk the summary is still given. */
export function conclude(stored: StoredRun, store: Store): Summary {
  const summary = summaryOf(stored, store);
  try {
    stored.saveState(digestOf(stored.run, summary));
  } catch (error) {
    if (!isStoreFailure(error)) throw error;
  }
  return summary;
}
