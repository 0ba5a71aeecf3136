import { promptOf, type Case } from "../domain/case.js";
import { isJudged, trialId, type Trial } from "../domain/trial.js";
import { groupBy } from "../schema/group-by.js";
import { allFailuresOf, signatureKey, type Signature } from "./failures.js";

/** What became of a failure that `hunt` saved, on one model. */
export interface SavedResult extends Signature {
  model: string;
  prompt: string;
  /**
   * `other-failure`: that one is gone, but the reply is wrong in another way.
   * `not-seen`: it came only now and then, so its absence shows little.
   */
  status: "fixed" | "not-seen" | "still-failing" | "other-failure" | "unjudged";
  failed: number;
  of: number;
  trial: string;
}

export function shows(trial: Trial, signature: Signature): boolean {
  return allFailuresOf(trial).some((failure) => signatureKey(failure) === signatureKey(signature));
}

export function savedResults(runId: string, { saved, messages }: Case, trials: Trial[]): SavedResult[] {
  if (!saved) return [];
  const { steady, ...signature } = saved;
  return groupBy(trials, ({ model }) => model).map((own) => {
    const judged = own.filter(({ outcome }) => isJudged(outcome));
    const failing = judged.filter((trial) => shows(trial, saved));
    const { model, slot } = (failing[0] ?? own[0]) as Trial;
    const gone = judged.some((trial) => allFailuresOf(trial).length) ? "other-failure" : steady ? "fixed" : "not-seen";
    const status = failing.length ? "still-failing" : judged.length ? gone : "unjudged";
    return {
      ...signature,
      model,
      prompt: promptOf(messages),
      status,
      failed: failing.length,
      of: judged.length,
      trial: trialId(runId, slot),
    };
  });
}
