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

export const faultNames: Record<RegressionTest, string> = {
  invalid: "invalid replies",
  controls: "controls without their call",
  slips: "trials with a slip",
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

/** The questions that are asked of one model. */
export function questionsOf({ testsSlips }: Pick<Paired, "testsSlips">): RegressionTest[] {
  return regressionTests.filter((test) => test !== "slips" || testsSlips);
}

/** A test's p before its correction, and what that would be if all that is not yet sent went well. */
export interface FurtherTest {
  rawP: number;
  kindestP: number;
}

/** What is known of a model besides its pairs. */
export interface Further {
  tests: FurtherTest[];
  /** Old cases that have no pair, but a new case that is like them. */
  matched: number;
  /** Pairs that have a test of their own. */
  testedAlone: number;
  /** The baseline's judged cases that no change bears on, and that `--changed` therefore did not send. */
  untouched?: number;
  /** Nothing has changed, so no number of cases is too small. */
  isIdle?: boolean;
  doubts: string[];
}

const nothingFurther: Further = { tests: [], matched: 0, testedAlone: 0, doubts: [] };

function pairedTests(paired: Paired): FurtherTest[] {
  return questionsOf(paired).map((test) => {
    const { worse, better } = paired[test];
    return { rawP: signTest(worse, better), kindestP: signTest(worse, better + paired.mayImprove[test]) };
  });
}

/** Each model's p for each of its tests, corrected for all of them together. */
function correctedTogether(models: FurtherTest[][], which: keyof FurtherTest): number[][] {
  const ps = corrected(models.flat().map((test) => test[which]));
  return models.map((tests) => ps.splice(0, tests.length));
}

export interface ModelDecision extends Pick<
  ModelComparison,
  "pairs" | "worse" | "better" | "p" | "controls" | "slips" | "doubts" | "verdict"
> {
  /** Corrected, in the order of the further tests. */
  furtherPs: number[];
}

export function decide(
  models: Paired[],
  further: Further[] = models.map(() => nothingFurther),
): Pick<Comparison, "verdict" | "pairsNeeded"> & { models: ModelDecision[] } {
  const tests = models.map((paired, index) => [...pairedTests(paired), ...itemAt(further, index).tests]);
  const [pValues, kindestPValues] = [correctedTogether(tests, "rawP"), correctedTogether(tests, "kindestP")];
  const isSignificant = (ps: number[]): boolean => ps.some((p) => p <= alpha);
  const needed = pairsNeeded(models.flatMap(questionsOf).length);

  const decisions = models.map((paired, index): ModelDecision => {
    const { invalid, controls, slips } = paired;
    const { matched, testedAlone, untouched = 0, isIdle, doubts: otherDoubts } = itemAt(further, index);
    const [ps, questions] = [itemAt(pValues, index), questionsOf(paired)];
    const hasRegressed = isSignificant(itemAt(kindestPValues, index));
    const inCommon = invalid.pairs + matched + untouched;
    const hasEnough = inCommon >= needed || (testedAlone > 0 && testedAlone === invalid.pairs + matched);
    const doubts = [
      ...(hasEnough || isIdle ? [] : [`has ${inCommon} cases in common with the baseline, and ${needed} would do.`]),
      ...(isSignificant(ps) && !hasRegressed
        ? ["is worse so far, but the cases that are not yet sent could make up for it."]
        : []),
      ...otherDoubts,
    ];
    const pOf = (test: RegressionTest): number | undefined => ps[questions.indexOf(test)];
    return {
      ...invalid,
      p: pOf("invalid") ?? 1,
      controls: { ...controls, p: pOf("controls") ?? 1 },
      slips: { ...slips, p: pOf("slips") },
      doubts,
      verdict: hasRegressed ? "regressed" : doubts.length > 0 ? "inconclusive" : "no-regression",
      furtherPs: ps.slice(questions.length),
    };
  });
  const worst = (["regressed", "inconclusive"] as const).find((verdict) =>
    decisions.some((model) => model.verdict === verdict),
  );
  return { verdict: worst ?? "no-regression", pairsNeeded: needed, models: decisions };
}
