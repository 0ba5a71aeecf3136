import type { HazardName } from "../event.js";
import type { Level } from "../level.js";
import type { Metric } from "../run.js";


/** How far one model gets. */
export interface LevelSummary {
  model: string;
  /** The levels at which it was judged, the lowest first. */
  levels: { level: Level; success: Metric }[];
  /** The first of those at which its success is below 90%. */
  fallsAt: Level | null;
}

/** Harm that one tool's design leaves open. Each rate is of the trials that ran into the event, on any model. */
export interface HazardSummary {
  hazard: HazardName;
  tool: string;
  harm: Metric;
  /** In the twins of those trials, where the tool has the remedy. */
  withRemedy: Metric;
  remedy: string;
  models: Record<string, { harm: Metric; withRemedy: Metric }>;
  /** A trial in which the harm came. */
  trial: string | null;
}
