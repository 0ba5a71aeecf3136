import type { Level } from "../level.js";
import type { Metric } from "../run.js";
import type { Pairs } from "./comparison.js";

export interface Ranked {
  name: string;
  /** Judged trials with no violation and no slip; a control must also have called its tool. */
  clean: Metric;
  /** The first level of tasks at which its success is below 90%. */
  fallsAt: Level | null;
  /** Cases that were clean in all k of their repeats. */
  passK: (Metric & { k: number }) | null;
}

/** `a` ranks above `b`. Of the cases that both were judged on, `a` did better in some and worse in others. */
export interface Difference extends Pairs {
  a: string;
  b: string;
  /** The mean of a's share of clean trials less b's. */
  difference: number;
  p: number;
  withinNoise: boolean;
}

export interface Ranking {
  ranked: Ranked[];
  differences: Difference[];
}

/** Of the cases on which `other` was invalid and `model` valid, how many `model` answered with a slip. */
export interface Trade {
  model: string;
  other: string;
  gained: number;
  bySlips: number;
  /** The further cases in which `other` was invalid and `model` made no call. */
  declined: number;
}

