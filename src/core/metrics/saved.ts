import { groupBy } from "../base/group-by.js";
import type { Case } from "../domain/case.js";
import { signatureKey, type Signature } from "../domain/finding.js";
import { promptOf } from "../domain/message.js";
import type { SavedResult } from "../domain/results/findings.js";
import { isJudged, trialId, type Trial } from "../domain/trial.js";
import { allFailuresOf } from "./failures.js";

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
