import type { Score } from "../domain/baseline.js";
import type { ModelComparison } from "../domain/results/comparison.js";
import { isFault, regressionTests, type Changes, type RegressionTest } from "./regression.js";

/** One model's shares of faults before and after, over the cases that are pairs. Each case weighs the same. */
export function pairedRates(): {
  add(before: Score, after: Score, changes: Changes): void;
  result(): ModelComparison["rates"];
} {
  const none = (): Record<"before" | "after" | "pairs", number> => ({ before: 0, after: 0, pairs: 0 });
  const sums = { invalid: none(), controls: none(), slips: none() };
  const shareOf = (score: Score, test: RegressionTest): number => score.filter(isFault[test]).length / score.length;
  const rateOf = (test: RegressionTest): ModelComparison["rates"]["invalid"] => {
    const { before, after, pairs } = sums[test];
    return pairs > 0 ? { before: before / pairs, after: after / pairs } : null;
  };

  return {
    add(before, after, changes) {
      for (const test of regressionTests) {
        if (changes[test] === undefined) continue;
        sums[test].before += shareOf(before, test);
        sums[test].after += shareOf(after, test);
        sums[test].pairs++;
      }
    },
    result: () => ({ invalid: rateOf("invalid"), controls: rateOf("controls"), slips: rateOf("slips") }),
  };
}
