import type { Metric } from "../domain/run.js";

const z = 1.959964;

export interface Count {
  count: number;
  of: number;
  /** `of`, with all the repeats of a case counted as one sending of it. The interval rests on this. */
  units: number;
  /** The observations that a suspect leaves open. They are not among `of`. */
  suspects?: number;
}

export function metricOf({ count, of, units }: Count): Metric {
  if (of === 0) return { count, of, rate: null, low: null, high: null };
  const rate = count / of;
  const centre = rate + z ** 2 / (2 * units);
  const spread = z * Math.sqrt((rate * (1 - rate)) / units + (z / (2 * units)) ** 2);
  const scale = 1 + z ** 2 / units;
  return {
    count,
    of,
    rate,
    low: count === 0 ? 0 : (centre - spread) / scale,
    high: count === of ? 1 : (centre + spread) / scale,
  };
}

/** How many observations it takes, at this share of faults, for the whole interval to lie below a limit. */
export function sampleToShow(limit: number, share: number): number {
  return limit - share > 1e-9 ? Math.ceil((z ** 2 * limit * (1 - limit)) / (limit - share) ** 2) : Infinity;
}
