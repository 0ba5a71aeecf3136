import { existsSync } from "node:fs";
import { InputError } from "../../core/base/input-error.js";
import type { Snapshot } from "../../core/domain/baseline.js";
import { isPartial, type RunEntry } from "../../core/domain/run.js";
import { snapshotOf } from "../../core/metrics/snapshot.js";
import { openMeasured, withStore, type Store } from "../../io/store/store.js";

/** A run that was killed has no digest to tell. */
export function isPartialRun({ id, digest }: RunEntry, store: Store): boolean {
  return digest ? digest.isPartial === true : isPartial(store.open(id).run);
}

/** A baseline file, or a run in the database. `latest` is the latest that has all its cases. */
export async function findSnapshot(reference: string, db: string): Promise<Snapshot> {
  if (/[./\\]/.test(reference) || existsSync(reference))
    return (await import("../../io/suite/baseline-file.js")).readBaselineFile(reference);
  return withStore(db, { create: false }, (store) => {
    const isWhole = (entry: RunEntry): boolean => entry.kind === "run" && !isPartialRun(entry, store);
    const stored = openMeasured(store, (reference === "latest" && store.list().find(isWhole)?.id) || reference);
    if (isPartial(stored.run))
      throw new InputError(
        `The run ${stored.run.id} has only the cases that --changed chose, so it is no baseline. Run the suite without --changed.`,
      );
    return snapshotOf(stored.run, stored.cases());
  });
}
