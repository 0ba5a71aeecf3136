/** Items that come a few at a time, with their share of a whole. */
export interface Share<T> {
  weight: number;
  groups: Iterator<T[]>;
}

/**
 * Takes from each share in turn, so that at every point each has given as near its part as can be. When one runs
 * out, the others fill its place.
 */
export function* inProportion<T>(shares: Share<T>[]): Generator<T[], undefined> {
  const open = shares.filter(({ weight }) => weight > 0).map((share) => ({ ...share, given: 0 }));
  const dueAt = ({ given, weight }: (typeof open)[number]): number => (given + 0.5) / weight;
  while (open.length > 0) {
    const next = open.reduce((soonest, share) => (dueAt(share) < dueAt(soonest) ? share : soonest));
    const { done, value } = next.groups.next();
    if (done) open.splice(open.indexOf(next), 1);
    else {
      next.given += value.length;
      yield value;
    }
  }
}
