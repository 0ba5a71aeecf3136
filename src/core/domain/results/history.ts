import type { Metric } from "../run.js";
import type { MetricName } from "../suite.js";

export interface HistoryPoint {
  runId: string;
  startedAt: string;
  /** The served model. */
  model: string;
  metrics: Record<MetricName, Metric>;
  /** What differs from the run before. */
  changed: ("served" | "schema" | "settings")[];
}

/** The runs of one of a suite's models, the oldest first. A run in which two models answered for it has two points. */
export interface History {
  entry: string;
  points: HistoryPoint[];
}

