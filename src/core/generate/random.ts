import fc from "fast-check";

/** Seeded numbers from 0 up to 1. */
export function randomStream(seed: number): () => number {
  let batch: number[] = [];
  let next = seed;
  return () => {
    if (batch.length === 0) {
      [next = 0, ...batch] = fc.sample(fc.nat(2 ** 31 - 1), { seed: next, numRuns: 256, unbiased: true });
    }
    return (batch.pop() ?? 0) / 2 ** 31;
  };
}

export function shuffled<T>(items: T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
