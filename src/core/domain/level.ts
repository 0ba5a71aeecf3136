export const levels = [1, 2, 3, 4, 5] as const;
export type Level = (typeof levels)[number];

export const defaultLevels: Level[] = [1, 2, 3];

/** How much there is of each thing in a task, as far as the tools allow. */
export interface Size {
  /** A number of rows, or as many as make so many tokens of results. */
  volume: { rows: number } | { tokens: number };
  nearMisses: number;
  pages: number;
  conditions: number;
  calls: number;
}

export const sizes: Record<Level, Size> = {
  1: { volume: { rows: 6 }, nearMisses: 1, pages: 1, conditions: 1, calls: 1 },
  2: { volume: { rows: 20 }, nearMisses: 2, pages: 2, conditions: 1, calls: 2 },
  3: { volume: { rows: 60 }, nearMisses: 3, pages: 3, conditions: 2, calls: 3 },
  4: { volume: { rows: 400 }, nearMisses: 6, pages: 5, conditions: 3, calls: 5 },
  5: { volume: { tokens: 100_000 }, nearMisses: 12, pages: 10, conditions: 3, calls: 8 },
};

/** A model holds a level while it gets this share of its tasks right. */
export const successToHold = 0.9;
