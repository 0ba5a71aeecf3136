import type { Pairs } from "../domain/results/comparison.js";

/** The chance of at least `least` successes in `tries`. Summed from logarithms, so that a large run does not underflow. */
export function binomialTail(least: number, tries: number, chance: number): number {
  if (least <= 0) return 1;
  let logTerm = tries * Math.log(chance);
  let sum = 0;
  for (let successes = tries; successes >= least; successes--) {
    sum += Math.exp(logTerm);
    logTerm += Math.log((successes / (tries - successes + 1)) * ((1 - chance) / chance));
  }
  return Math.min(1, sum);
}

export function noPairs(): Pairs {
  return { pairs: 0, worse: 0, better: 0 };
}

/**
 * How many more faults a case has on the second side, or `undefined` where it is no pair. Both sides count the same
 * number of tries, since with more on one side a rare fault would show there more often by chance alone. `from` says
 * where to start among those of the longer side, so that a caller can let each repeat have its turn.
 */
export function changeOf(before: boolean[], after: boolean[], from = 0): number | undefined {
  const tries = Math.min(before.length, after.length);
  const faults = (side: boolean[]): number =>
    side.filter((fault, index) => fault && (index + from) % side.length < tries).length;
  return tries === 0 ? undefined : faults(after) - faults(before);
}

export function addPair(pairs: Pairs, change: number | undefined): void {
  if (change === undefined) return;
  pairs.pairs++;
  if (change > 0) pairs.worse++;
  if (change < 0) pairs.better++;
}

export const alpha = 0.05;

/** The exact sign test, which is McNemar's for single tries: the chance of so many changes one way, if nothing changed. */
export function signTest(thisWay: number, otherWay: number): number {
  return binomialTail(thisWay, thisWay + otherWay, 0.5);
}

/** Holm's correction. The chance that any of these falls below `alpha` by luck is at most `alpha`. */
export function corrected(ps: number[]): number[] {
  const ascending = ps.toSorted((a, b) => a - b);
  return ps.map((p) =>
    Math.min(1, Math.max(...ascending.map((other, rank) => (other <= p ? other * (ps.length - rank) : 0)))),
  );
}

/** The fewest pairs with which a change that breaks one case in five is caught four times in five. */
export function pairsNeeded(tests: number): number {
  const flips = Math.ceil(Math.log2(tests / alpha));
  let pairs = flips;
  while (binomialTail(flips, pairs, 0.2) < 0.8) pairs++;
  return pairs;
}
