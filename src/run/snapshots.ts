import { existsSync } from "node:fs";
import type { Snapshot } from "../domain/baseline.js";
import { snapshotOf } from "../metrics/snapshot.js";
import { openMeasured, withStore } from "../store/store.js";

/** A baseline file, or a run in the database. */
export async function findSnapshot(reference: string, db: string): Promise<Snapshot> {
  if (/[./\\]/.test(reference) || existsSync(reference))
    return (await import("../suite/baseline-file.js")).readBaselineFile(reference);
  return withStore(db, { create: false }, (store) => {
    const stored = openMeasured(store, reference);
    return snapshotOf(stored.run, stored.cases());
  });
}
