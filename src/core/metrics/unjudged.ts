import type { Unjudged } from "../domain/results/findings.js";
import { isJudged, trialId, type Outcome } from "../domain/trial.js";
import type { Collector } from "./collector.js";

const mostCauses = 50;

export function unjudgedCollector(runId: string): Collector<Unjudged[]> {
  const groups = new Map<string, Unjudged>();
  const causes: Partial<Record<Outcome, string>> = {
    empty: "the reply held neither text nor a call",
    truncated: "the token cap cut the reply off",
  };
  return {
    add(_, trials) {
      for (const { model, outcome, text, slot } of trials) {
        if (isJudged(outcome)) continue;
        const cause = groups.size < mostCauses ? (causes[outcome] ?? text) : "other causes";
        // Request IDs and waiting times differ from one error to the next.
        const key = `${model} ${outcome} ${cause.slice(0, 4)}${cause.slice(4, 200).replace(/[\w.-]*\d[\w.-]*/g, "")}`;
        const group = groups.get(key) ?? { model, outcome, cause, count: 0, trial: trialId(runId, slot) };
        groups.set(key, group);
        group.count++;
      }
    },
    result: () => [...groups.values()],
  };
}
