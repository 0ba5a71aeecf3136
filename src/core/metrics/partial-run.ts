import type { Baseline } from "../domain/baseline.js";
import type { Comparison } from "../domain/results/comparison.js";
import type { Run } from "../domain/run.js";
import type { Collector } from "./collector.js";
import type { Pending } from "./entries.js";
import { hasExpectation } from "./expectation.js";
import type { Further } from "./regression.js";

// What it means for a verdict that `--changed` left cases out.

export function countedChanges(baseline: Baseline | undefined): Comparison["changed"] {
  return baseline?.changed && { ...baseline.changed, leftOut: baseline.changed.leftOut.length };
}

/** The trials that a full run would also have sent to each model. */
export function leftOutOf({ baseline, suite: { cases, repeats } }: Run): Pending {
  const ids = new Set(baseline?.changed?.leftOut);
  const controls = [...ids].filter((id) => baseline?.scores[id]?.controlOf);
  const expectations = cases.filter((testCase) => ids.has(testCase.id) && hasExpectation(testCase));
  return {
    trials: ids.size * repeats,
    controls: controls.length * repeats,
    expectations: expectations.length * repeats,
  };
}

/** For one model, whose place in the baseline is `partner`. The cases that were left out stand only while the same model serves. */
export function partialRunCollector(
  { changed, scores, models }: Baseline,
  partner: number,
): Collector<Pick<Further, "untouched" | "isIdle" | "doubts">> {
  const leftOut = changed?.leftOut ?? [];
  const { served: servedThen = [], providers: providersThen = [] } = models[partner] ?? {};
  const strangers = new Set<string>();
  let isEmpty = true;
  return {
    add(_, trials) {
      isEmpty = false;
      for (const { served, provider, model } of trials) {
        const isOtherModel = served !== undefined && !servedThen.includes(served);
        if (isOtherModel || (provider !== undefined && !providersThen.includes(provider))) strangers.add(model);
      }
    },
    result() {
      if (leftOut.length === 0) return { doubts: [] };
      const doubt = `was served by ${[...strangers].join(", ")}, which the baseline has not seen. That bears on every case, so run without --changed.`;
      return {
        untouched: leftOut.filter((id) => scores[id]?.models[partner]?.length).length,
        isIdle: isEmpty && changed?.tools.length === 0,
        doubts: strangers.size > 0 ? [doubt] : [],
      };
    },
  };
}
