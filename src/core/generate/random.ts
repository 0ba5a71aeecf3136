import fc from "fast-check";
import { itemAt } from "../base/item-at.js";

/** Seeded numbers from 0 up to 1. */
export function randomStream(seed: number): () => number {
  const batchOf = (batchSeed: number): number[] =>
    fc.sample(fc.nat(2 ** 31 - 1), { seed: batchSeed, numRuns: 256, unbiased: true });
  // A batch is used up from its end. Its first number is kept back as the seed of the next batch.
  let batch = [seed];
  let index = 0;
  return () => {
    if (index === 0) {
      batch = batchOf(itemAt(batch, 0));
      index = batch.length - 1;
    }
    const drawn = itemAt(batch, index);
    index--;
    return drawn / 2 ** 31;
  };
}

export function shuffled<T>(items: T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
