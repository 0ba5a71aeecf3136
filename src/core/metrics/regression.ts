import { zeros } from "../base/counts.js";
import { itemAt } from "../base/item-at.js";
import type { Score, TrialScore } from "../domain/baseline.js";
import type { Comparison, ModelComparison, Pairs } from "../domain/results/comparison.js";
import { addPair, alpha, changeOf, corrected, noPairs, pairsNeeded, signTest } from "../stats/paired-test.js";

/** The ways in which a model can get worse: more invalid replies, fewer controls that call their tool, more slips. */
export const regressionTests = ["invalid", "controls", "slips"] as const;
export type RegressionTest = (typeof regressionTests)[number];

export const isFault: Record<RegressionTest, (score: TrialScore) => boolean> = {
  invalid: ({ invalid }) => invalid,
  controls: ({ called }) => !called,
  slips: ({ slip }) => slip,
};

/** For each test, how many more faults one case has now. It is `undefined` where the case is no pair. */
export type Changes = Record<RegressionTest, number | undefined>;

export function changesBetween(before: Score, after: Score, isControlCase: boolean): Changes {
  const change = (test: RegressionTest): number | undefined =>
    changeOf(before.map(isFault[test]), after.map(isFault[test]));
  return {
    invalid: change("invalid"),
    controls: isControlCase ? change("controls") : undefined,
    slips: change("slips"),
  };
}

/** All that the tests need to know of one model. */
export interface Paired extends Record<RegressionTest, Pairs> {
  testsSlips: boolean;
  /** The cases that are not yet sent, and could still turn out better than in the baseline. */
  mayImprove: Record<RegressionTest, number>;
}

export function noPaired(testsSlips = true): Paired {
  return { invalid: noPairs(), controls: noPairs(), slips: noPairs(), testsSlips, mayImprove: zeros(regressionTests) };
}

export function addChanges(paired: Paired, changes: Changes): void {
  for (const test of regressionTests) addPair(paired[test], changes[test]);
}

export function addUnsent(paired: Paired, before: Score, isControlCase: boolean): void {
  for (const test of regressionTests)
    if (before.some(isFault[test]) && (isControlCase || test !== "controls")) paired.mayImprove[test]++;
}

/** Each model's p for each of its tests, corrected for all of them together. */
function pValuesOf(
  models: Paired[],
  betterIn: (paired: Paired, test: RegressionTest) => number,
): Map<RegressionTest, number>[] {
  const tests = models.flatMap((paired) =>
    regressionTests.filter((test) => test !== "slips" || paired.testsSlips).map((test) => ({ paired, test })),
  );
  const ps = corrected(tests.map(({ paired, test }) => signTest(paired[test].worse, betterIn(paired, test))));
  return models.map(
    (model) =>
      new Map(
        tests.flatMap(({ paired, test }, index) => (paired === model ? [[test, itemAt(ps, index)] as const] : [])),
      ),
  );
}

type ModelDecision = Omit<ModelComparison, "model" | "baselineModel" | "rates">;

/** `otherDoubts` has, for each model, what speaks against a pass besides the pairs. */
export function decide(
  models: Paired[],
  otherDoubts: string[][] = [],
): Pick<Comparison, "verdict" | "pairsNeeded"> & { models: ModelDecision[] } {
  const pValues = pValuesOf(models, (paired, test) => paired[test].better);
  const kindestPValues = pValuesOf(models, (paired, test) => paired[test].better + paired.mayImprove[test]);
  const isSignificant = (ps: Map<RegressionTest, number>): boolean => [...ps.values()].some((p) => p <= alpha);
  const needed = pairsNeeded(pValues.reduce((tests, ps) => tests + ps.size, 0));

  const decisions = models.map(({ invalid, controls, slips }, index): ModelDecision => {
    const ps = itemAt(pValues, index);
    const hasRegressed = isSignificant(itemAt(kindestPValues, index));
    const doubts = [
      ...(invalid.pairs < needed
        ? [`has ${invalid.pairs} cases in common with the baseline, and ${needed} would do.`]
        : []),
      ...(isSignificant(ps) && !hasRegressed
        ? ["is worse so far, but the cases that are not yet sent could make up for it."]
        : []),
      ...(otherDoubts[index] ?? []),
    ];
    const verdict = hasRegressed ? "regressed" : doubts.length > 0 ? "inconclusive" : "no-regression";
    const tested = (test: RegressionTest): number => ps.get(test) ?? 1;
    return {
      ...invalid,
      p: tested("invalid"),
      controls: { ...controls, p: tested("controls") },
      slips: { ...slips, p: ps.get("slips") },
      doubts,
      verdict,
    };
  });
  const worst = (["regressed", "inconclusive"] as const).find((verdict) =>
    decisions.some((model) => model.verdict === verdict),
  );
  return { verdict: worst ?? "no-regression", pairsNeeded: needed, models: decisions };
}
