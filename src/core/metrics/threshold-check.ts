import type { GateEntry } from "../domain/results/summary.js";
import type { MetricName } from "../domain/suite.js";
import { metricOf, sampleToShow, type Count } from "../stats/interval.js";
import { bestRateWith, holds, rateWithSuspects, toleranceOf } from "./thresholds.js";

/** The trials that a threshold is checked on. */
export interface Sample {
  counts: Count;
  /** They are only those of their entries' trials that one model happened to serve. */
  isPart: boolean;
  /** How many observations an unfinished run can still add. */
  pending: number;
}

export type Check = Pick<
  GateEntry,
  "metric" | "threshold" | "rate" | "held" | "sampleNeeded" | "tooFew" | "couldRecover" | "suspected"
>;

/** Up to this many cases decide nothing. */
export const handful = 5;
/** Below this many, a miss must be beyond chance: the whole interval has to miss. */
export const smallSample = 30;

function isTooFewToDecide(metric: MetricName, threshold: number, { counts, isPart }: Sample): boolean {
  if (!isPart || toleranceOf(metric, threshold) === 0 || counts.units >= smallSample) return false;
  const { low, high } = metricOf(counts);
  return Math.round(counts.units) <= handful || holds(metric, threshold, low) || holds(metric, threshold, high);
}

export function checkThreshold(metric: MetricName, threshold: number, sample: Sample): Check {
  const { counts, pending } = sample;
  const { rate, low, high } = metricOf(counts);
  const measured = { metric, threshold, rate };
  if (holds(metric, threshold, rate)) {
    if (counts.suspects && !holds(metric, threshold, rateWithSuspects(metric, counts)))
      return { ...measured, held: true, suspected: true };
    const isShown = holds(metric, threshold, low) && holds(metric, threshold, high);
    const needed = sampleToShow(toleranceOf(metric, threshold), rate === null ? 0 : toleranceOf(metric, rate));
    return {
      ...measured,
      held: true,
      ...(!isShown && metric !== "unjudged" && Number.isFinite(needed) && { sampleNeeded: needed }),
    };
  }
  if (isTooFewToDecide(metric, threshold, sample)) return { ...measured, held: true, tooFew: true };
  const couldRecover = pending > 0 && holds(metric, threshold, bestRateWith(metric, counts, pending));
  return { ...measured, held: false, ...(couldRecover && { couldRecover }) };
}
