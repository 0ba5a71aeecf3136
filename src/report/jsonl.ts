import { jsonText } from "../core/base/text.js";
import type { Case } from "../core/domain/case.js";
import type { Run } from "../core/domain/run.js";
import { trialId, type FullTrial } from "../core/domain/trial.js";
import type { Report } from "./report.js";

export function trialRecord(run: Run, testCase: Case, trial: FullTrial): object {
  return {
    id: trialId(run.id, trial.slot),
    caseId: testCase.id,
    split: testCase.split,
    requested: run.suite.models[trial.entry]?.id,
    model: trial.model,
    outcome: trial.outcome,
    correction: trial.correction ?? null,
    calls: trial.calls,
    text: trial.text,
    served: trial.served ?? null,
    provider: trial.provider ?? null,
    tool: testCase.tool,
    strategy: testCase.strategy,
    wording: testCase.wording,
    target: testCase.target,
    saved: testCase.saved !== undefined,
    usage: trial.usage,
    ms: trial.ms,
  };
}

export function* jsonl({ run, cases }: Report): Generator<string> {
  for (const group of cases()) for (const trial of group.trials) yield jsonText(trialRecord(run, group.case, trial));
}
