import { caseKindOf, caseKinds, type Case, type CaseKind } from "../domain/case.js";
import type { KindCounts, KindSummary } from "../domain/results/coverage.js";
import { hasSlip, isJudged, type Trial } from "../domain/trial.js";
import { endedRight } from "../judge/right-end.js";
import type { Collector } from "./collector.js";
import { hasExpectation, meetsExpectation } from "./expectation.js";

export interface KindCollector extends Collector<KindSummary[]> {
  addTooLong(testCase: Case, trial: Trial): void;
}

/** Counts each kind of case apart, and each strategy of the hard cases and tasks too. */
export function kindCollector(): KindCollector {
  const rows = new Map<string, { kind: CaseKind; strategy: string | null; models: Map<string, KindCounts> }>();

  function countsFor(testCase: Case, model: string): KindCounts[] {
    const kind = caseKindOf(testCase);
    return [null, ...(kind === "hard" || kind === "task" ? [testCase.strategy] : [])].map((strategy) => {
      const row = rows.get(`${kind} ${strategy}`) ?? { kind, strategy, models: new Map<string, KindCounts>() };
      rows.set(`${kind} ${strategy}`, row);
      const counts = row.models.get(model) ?? { trials: 0, right: 0, invalid: 0, slips: 0, tooLong: 0 };
      row.models.set(model, counts);
      return counts;
    });
  }

  return {
    add(testCase, trials) {
      for (const trial of trials.filter(({ outcome }) => isJudged(outcome))) {
        const isRight = endedRight(trial, testCase) && (!hasExpectation(testCase) || meetsExpectation(trial, testCase));
        for (const counts of countsFor(testCase, trial.model)) {
          counts.trials++;
          if (isRight) counts.right++;
          else if (trial.outcome === "invalid") counts.invalid++;
          else if (hasSlip(trial)) counts.slips++;
        }
      }
    },
    addTooLong(testCase, { model }) {
      for (const counts of countsFor(testCase, model)) counts.tooLong++;
    },
    result: () =>
      [...rows.values()]
        .sort(
          (a, b) =>
            caseKinds.indexOf(a.kind) - caseKinds.indexOf(b.kind) ||
            (a.strategy ?? "").localeCompare(b.strategy ?? "", "en"),
        )
        .map((row) => ({ ...row, models: Object.fromEntries(row.models) })),
  };
}
