import type { MetricName, Suite, Thresholds } from "../domain/suite.js";
import type { Count } from "../stats/interval.js";

export const defaultThresholds: Thresholds = {
  passRate: 1,
  enumEscape: 0,
  requiredOmission: 0.02,
  omissionRecovery: 1,
  controlCalls: 0.8,
  unjudged: 0.05,
  reachedExecution: 0,
  slips: 0,
  expectations: 1,
};

/** Whether set for the tool, for the suite, or by default. */
export function thresholdOf(suite: Suite, metric: MetricName, tool: string): number | null {
  return { ...defaultThresholds, ...suite.thresholds, ...suite.toolThresholds[tool] }[metric] ?? null;
}

const higherIsBetter = new Set<MetricName>([
  "passRate",
  "recovery",
  "omissionRecovery",
  "controlCalls",
  "expectations",
  "taskSuccess",
]);

export function relationOf(metric: MetricName, threshold: number): "at least" | "at most" | "below" {
  if (higherIsBetter.has(metric)) return "at least";
  return metric === "requiredOmission" && threshold > 0 ? "below" : "at most";
}

/** The share of faults that a threshold allows. */
export function toleranceOf(metric: MetricName, threshold: number): number {
  return higherIsBetter.has(metric) ? 1 - threshold : threshold;
}

/** A rate that was not measured misses no threshold. */
export function holds(metric: MetricName, threshold: number, rate: number | null): boolean {
  if (rate === null) return true;
  return { "at least": rate >= threshold, "at most": rate <= threshold, below: rate < threshold }[
    relationOf(metric, threshold)
  ];
}

/** The rate if `more` further observations were all faultless. */
export function bestRateWith(metric: MetricName, { count, of }: Count, more: number): number {
  return (count + (higherIsBetter.has(metric) ? more : 0)) / (of + more);
}

/** The rate if every suspect were a fault. */
export function rateWithSuspects(metric: MetricName, { count, of, suspects = 0 }: Count): number {
  return (count + (higherIsBetter.has(metric) ? 0 : suspects)) / (of + suspects);
}
