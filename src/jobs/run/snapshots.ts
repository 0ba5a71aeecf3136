import { existsSync } from "node:fs";
import type { Snapshot } from "../../core/domain/baseline.js";
import { snapshotOf } from "../../core/metrics/snapshot.js";
import { openMeasured, withStore } from "../../io/store/store.js";

/** A baseline file, or a run in the database. */
export async function findSnapshot(reference: string, db: string): Promise<Snapshot> {
  if (/[./\\]/.test(reference) || existsSync(reference))
    return (await import("../../io/suite/baseline-file.js")).readBaselineFile(reference);
  return withStore(db, { create: false }, (store) => {
    const stored = openMeasured(store, reference);
    return snapshotOf(stored.run, stored.cases());
  });
}
