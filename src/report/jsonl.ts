import { jsonText } from "../core/base/text.js";
import { caseKindOf, type Case } from "../core/domain/case.js";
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
    slips: trial.slips,
    suspects: trial.suspects,
    text: trial.text,
    turns: trial.turns.map(({ outcome, text, calls, results, answer, isCorrection = false }) => ({
      outcome,
      text,
      calls: calls.map(({ name, arguments: given }, position) => ({
        name,
        arguments: given,
        result: results?.[position] ?? null,
      })),
      answer: answer ?? null,
      isCorrection,
    })),
    served: trial.served ?? null,
    provider: trial.provider ?? null,
    kind: caseKindOf(testCase),
    tool: testCase.tool,
    strategy: testCase.strategy,
    trigger: testCase.trigger ?? null,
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
