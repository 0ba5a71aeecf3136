import type { CaseTrials, FullTrial } from "../../core/domain/trial.js";
import { withRefusalsPlaced } from "../../core/metrics/refusals.js";
import type { StoredRun } from "../../io/store/stored-run.js";

/** A stored run's cases, with each trial under the model that it counts for. */
export function countedCases(stored: StoredRun): Iterable<CaseTrials> {
  return withRefusalsPlaced(stored.cases(), stored.servedModels());
}

/** The same, with all that was said. */
export function countedFullCases(stored: StoredRun): Iterable<CaseTrials<FullTrial>> {
  return withRefusalsPlaced(stored.fullCases(), stored.servedModels());
}
