import type { Case } from "../domain/case.js";
import type { Run } from "../domain/run.js";
import { trialId, type FullTrial } from "../domain/trial.js";
import type { Report } from "./formats.js";
import { jsonText } from "./text.js";

export function trialRecord(run: Run, one: Case, trial: FullTrial): object {
  return {
    id: trialId(run.id, trial.slot),
    caseId: one.id,
    split: one.split,
    requested: run.suite.models[trial.entry]?.id,
    model: trial.model,
    outcome: trial.outcome,
    correction: trial.correction ?? null,
    calls: trial.calls,
    text: trial.text,
    served: trial.served ?? null,
    provider: trial.provider ?? null,
    tool: one.tool,
    strategy: one.strategy,
    wording: one.wording,
    target: one.target,
    saved: one.saved !== undefined,
    usage: trial.usage,
    ms: trial.ms,
  };
}

export function* jsonl({ run, cases }: Report): Generator<string> {
  for (const group of cases()) for (const trial of group.trials) yield jsonText(trialRecord(run, group.case, trial));
}
