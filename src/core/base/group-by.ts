/** A list that has a first item. */
export type NonEmpty<T> = [T, ...T[]];

/** The groups by their keys, in the order of their first items. `Map.groupBy` needs Node 21. */
export function groupsByKey<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, NonEmpty<T>> {
  const groups = new Map<Key, NonEmpty<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The same, where the keys are not needed. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): NonEmpty<T>[] {
  return [...groupsByKey(items, keyOf).values()];
}

/** Neighbours with the same key, together. */
export function groupRuns<T>(items: T[], keyOf: (item: T) => unknown): NonEmpty<T>[] {
  const runs: NonEmpty<T>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
