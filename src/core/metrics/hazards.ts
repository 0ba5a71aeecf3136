import { groupBy, type NonEmpty } from "../base/group-by.js";
import type { HazardName } from "../domain/event.js";
import type { HazardSummary } from "../domain/results/tasks.js";
import type { Metric } from "../domain/run.js";
import { trialId, type Trial } from "../domain/trial.js";
import { metricOf } from "../stats/interval.js";
import type { Collector } from "./collector.js";

const remedies: Record<HazardName, string> = {
  "double-write": "Say in the time-out's error that the call may still go through, or take an idempotency key.",
  "lost-update":
    "Refuse a write to a row that has changed since it was read, by a version, or offer an operation that adds.",
};

/** Whether the harm came. It is not known where the model never ran into the event. */
export function harmIn({ calls }: Trial): boolean | undefined {
  return calls.some(({ hazard }) => hazard) ? calls.some(({ hazard }) => hazard === "harm") : undefined;
}

interface Sighting {
  hazard: HazardName;
  tool: string;
  model: string;
  trial: string;
  /** In the trial without the remedy, and in its twin. */
  harm: boolean;
  withRemedy: boolean;
}

function ratesOf(pairs: Sighting[]): Pick<HazardSummary, "harm" | "withRemedy"> {
  const rateOf = (key: "harm" | "withRemedy"): Metric =>
    metricOf({ count: pairs.filter((pair) => pair[key]).length, of: pairs.length, units: pairs.length });
  return { harm: rateOf("harm"), withRemedy: rateOf("withRemedy") };
}

function summaryOf(pairs: NonEmpty<Sighting>): HazardSummary {
  const [{ hazard, tool }] = pairs;
  const models = groupBy(pairs, ({ model }) => model).map((own) => [own[0].model, ratesOf(own)] as const);
  const trial = pairs.find(({ harm }) => harm)?.trial ?? null;
  return { hazard, tool, ...ratesOf(pairs), remedy: remedies[hazard], models: Object.fromEntries(models), trial };
}

/** Only pairs count: one model's trials of two twins, in both of which it ran into the event. */
export function hazardCollector(runId: string, slotsPerCase: number): Collector<HazardSummary[]> {
  const pairs: Sighting[] = [];
  /** The trials whose twin is still to come, by their case and their place among its slots. */
  const waiting = new Map<string, { harm: boolean; slot: number }>();
  return {
    add({ id, twin, tool, task }, trials) {
      const { hazard } = task ?? {};
      if (!hazard || tool === null) return;
      for (const trial of trials) {
        const [harm, { slot, model }] = [harmIn(trial), trial];
        if (harm === undefined) continue;
        const other = waiting.get(`${twin} ${slot % slotsPerCase}`);
        waiting.set(`${id} ${slot % slotsPerCase}`, { harm, slot });
        if (!other) continue;
        const [open, closed] = hazard.isRemedied ? [other, { harm, slot }] : [{ harm, slot }, other];
        pairs.push({
          hazard: hazard.name,
          tool,
          model,
          trial: trialId(runId, open.slot),
          harm: open.harm,
          withRemedy: closed.harm,
        });
      }
    },
    result: () =>
      groupBy(pairs, ({ hazard, tool }) => `${hazard} ${tool}`)
        .map(summaryOf)
        .sort((a, b) => b.harm.count - a.harm.count),
  };
}
