import { InputError } from "../../core/base/input-error.js";
import type { Comparison } from "../../core/domain/results/comparison.js";
import { isPartial } from "../../core/domain/run.js";
import { carriedSnapshot } from "../../core/metrics/carried-snapshot.js";
import { comparisonCollector } from "../../core/metrics/compare.js";
import { likeCases, toolSetOf } from "../../core/metrics/like-cases.js";
import { baselineOf } from "../../core/metrics/snapshot.js";
import { openMeasured, withStore } from "../../io/store/store.js";
import { countedCases } from "./counted-cases.js";
import { findSnapshot } from "./snapshots.js";

/** Tests a stored run against a baseline: a file, or another run in the same database. */
export async function compareRuns(baseline: string, runId: string, db: string): Promise<Comparison> {
  const snapshot = await findSnapshot(baseline, db);
  return withStore(db, { create: false }, (store) => {
    const stored = openMeasured(store, runId);
    const { run } = stored;
    if (run.id === snapshot.runId)
      throw new InputError(
        `Both sides are the run ${run.id}, which cannot differ from itself. "miscall runs" lists the others.`,
      );
    const own = run.baseline?.runId === snapshot.runId ? run.baseline : { dropped: [] };
    if (isPartial(run) && own !== run.baseline)
      throw new InputError(
        `The run ${run.id} has only the cases that changed since ${run.baseline?.runId}, so it can be compared with no other.`,
      );
    const like = likeCases(
      toolSetOf(snapshot),
      toolSetOf({ ...run.suite, settings: { closeObjects: run.suite.closeObjects } }),
    );
    const carried = carriedSnapshot(snapshot, like.renames, run.suite);
    const collector = comparisonCollector(baselineOf(carried, like, own), run);
    for (const group of countedCases(stored)) if (!group.case.saved) collector.add(group.case, group.trials);
    return collector.result();
  });
}
