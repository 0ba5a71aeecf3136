import type { Case } from "../domain/case.js";
import type { ServedModel } from "../domain/run.js";
import { isJudged, type CaseTrials, type Trial } from "../domain/trial.js";
import { didNotFit } from "./too-long.js";

/**
 * A provider's refusal of a call is judged, but names no model. In a row of their own, such trials would fail any
 * threshold and flatter the rest, so they join the row that most often served their entry from that provider.
 * So do the trials that were too long for it.
 * `served` has the models with the most trials first.
 */
export function* withRefusalsPlaced<T extends Trial>(
  cases: Iterable<CaseTrials<T>>,
  served: ServedModel[],
): Generator<CaseTrials<T>> {
  function placed(trial: T, testCase: Case): T {
    if (trial.served !== undefined || !(isJudged(trial.outcome) || didNotFit(trial, testCase))) return trial;
    const usual = served.find(
      ({ entry, provider }) => entry === trial.entry && (trial.provider ?? provider) === provider,
    );
    return usual ? { ...trial, model: usual.model } : trial;
  }
  for (const group of cases) yield { ...group, trials: group.trials.map((trial) => placed(trial, group.case)) };
}
