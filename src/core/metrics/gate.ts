import type { GateEntry } from "../domain/results/summary.js";
import type { Metric } from "../domain/run.js";
import { metricNames, type MetricName, type Suite, type Thresholds } from "../domain/suite.js";
import { cleanSampleFor, metricOf, type Count } from "../stats/interval.js";
import type { ModelRow } from "./models.js";
import { total } from "./tally.js";

const defaults: Thresholds = {
  passRate: 1,
  enumEscape: 0,
  requiredOmission: 0.02,
  omissionRecovery: 1,
  controlCalls: 0.8,
  unjudged: 0.05,
  reachedExecution: 0,
};

/** Whether set for the tool, for the suite, or by default. */
export function thresholdOf(suite: Suite, metric: MetricName, tool: string): number | null {
  return { ...defaults, ...suite.thresholds, ...suite.toolThresholds[tool] }[metric] ?? null;
}

export function relationOf(metric: MetricName, threshold: number): "at least" | "at most" | "below" {
  if (["passRate", "recovery", "omissionRecovery", "controlCalls"].includes(metric)) return "at least";
  return metric === "requiredOmission" && threshold > 0 ? "below" : "at most";
}

function check(
  metric: MetricName,
  threshold: number,
  { rate, low, high, of }: Metric,
): Pick<GateEntry, "metric" | "threshold" | "rate" | "held" | "sampleNeeded"> {
  const relation = relationOf(metric, threshold);
  const holdsAt = (value: number | null): boolean =>
    value === null ||
    { "at least": value >= threshold, "at most": value <= threshold, below: value < threshold }[relation];
  const needed = cleanSampleFor(relation === "at least" ? 1 - threshold : threshold);
  const isShown = holdsAt(low) && holdsAt(high);
  const tooSmall = holdsAt(rate) && !isShown && metric !== "unjudged" && Number.isFinite(needed) && of > 0;
  return { metric, threshold, rate, held: holdsAt(rate), ...(tooSmall && { sampleNeeded: needed }) };
}

/** Where one model answered for several of the suite's entries, it is held to the strictest of their thresholds. */
function strictestOf(metric: MetricName, suite: Suite, { entries }: ModelRow): number | undefined {
  const stated = entries.flatMap(
    ({ thresholds }) => ({ ...defaults, ...suite.thresholds, ...thresholds })[metric] ?? [],
  );
  return stated.sort((a, b) => (relationOf(metric, a) === "at least" ? b - a : a - b))[0];
}

/** A tool with its own threshold for a metric is held to that, and left out of the model's rate for the gate. */
export function gateOf(rows: ModelRow[], suite: Suite): GateEntry[] {
  return rows.flatMap((row) =>
    metricNames.flatMap((metric) => {
      const { model, served } = row.summary;
      const entryFor = (threshold: number | null | undefined, count: Count, tool?: string): GateEntry[] =>
        typeof threshold === "number"
          ? [{ model, ...(tool && { tool }), ...check(metric, threshold, metricOf(count)) }]
          : [];
      const threshold = strictestOf(metric, suite, row);
      // Trials that got no reply stand in a row of their own. Alone, it would be inconclusive for one lost request.
      if (metric === "unjudged" && served === null) return entryFor(threshold, row.unjudgedOfEntries);
      const apart = new Map(Object.entries(suite.toolThresholds).filter(([, own]) => own[metric] !== undefined));
      const countOf = (counts: (tool: string) => boolean): Count =>
        total(
          [...row.tally].flatMap(([tool, own]) => (counts(tool) ? [own] : [])),
          metric,
        );
      return [
        ...entryFor(
          threshold,
          countOf((tool) => !apart.has(tool)),
        ),
        ...[...apart].flatMap(([tool, own]) =>
          entryFor(
            own[metric],
            countOf((name) => name === tool),
            tool,
          ),
        ),
      ];
    }),
  );
}
