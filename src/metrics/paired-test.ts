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

/** Cases seen on both sides. A case is one unit, however often it was repeated. */
export interface Pairs {
  pairs: number;
  worse: number;
  better: number;
}

export function noPairs(): Pairs {
  return { pairs: 0, worse: 0, better: 0 };
}

/** Faults of a case on one side: `count` in `of` tries. */
export interface Share {
  count: number;
  of: number;
}

/**
 * The change in a case's share of faults, or `undefined` where it is no pair. With more tries on one side, a rare fault
 * shows there more often by chance alone, so the shares must then differ by a whole try of the side with fewer.
 */
export function changeOf(before: Share, after: Share): number | undefined {
  if (before.of === 0 || after.of === 0) return undefined;
  const change = after.count / after.of - before.count / before.of;
  return before.of === after.of || Math.abs(change) >= 1 / Math.min(before.of, after.of) - 1e-9 ? change : 0;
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
