import { itemAt } from "../base/item-at.js";
import type { Baseline } from "../domain/baseline.js";
import type { Comparison, Flip } from "../domain/results/comparison.js";
import { isPartial, type Run } from "../domain/run.js";
import type { Collector } from "./collector.js";
import { likeCases, toolSetOf } from "./like-cases.js";
import { modelComparer } from "./model-comparison.js";
import { countedChanges } from "./partial-run.js";
import { decide } from "./regression.js";
import { changesOf } from "./run-changes.js";
import { outlineCollector } from "./snapshot.js";

/** In each direction, so that gains cannot crowd out losses. */
export const mostFlips = 1000;

/**
 * For each later model, the index of the earlier one that it is compared with, or -1. Models are matched by name. If
 * just one has gone and just one is new, the new one has replaced the other, and those two are matched.
 */
export function partnersOf(baseline: Baseline, { suite }: Run): number[] {
  const [before, after] = [baseline.models.map(({ name }) => name), suite.models.map(({ name }) => name)];
  const [removed, ...alsoRemoved] = before.filter((name) => !after.includes(name));
  const [added, ...alsoAdded] = after.filter((name) => !before.includes(name));
  const isReplacement = removed !== undefined && alsoRemoved.length === 0 && alsoAdded.length === 0;
  return after.map((name) => before.indexOf(isReplacement && name === added ? removed : name));
}

/** Pairs each case of a run with the same case of a baseline. It is given trials with all their failures. */
export function comparisonCollector(baseline: Baseline, run: Run): Collector<Comparison> {
  const partners = partnersOf(baseline, run);
  const comparers = partners.map((partner, index) => modelComparer(baseline, run, index, partner));
  const outline = outlineCollector(run);
  const { changes: schema, groupOf } = likeCases(toolSetOf(baseline), toolSetOf(outline.result()));
  const flips: Record<Flip["direction"], Flip[]> = { worse: [], better: [] };
  let added = 0;
  let isEmpty = true;

  return {
    add(testCase, trials) {
      isEmpty = false;
      outline.add(testCase, trials);
      if (!baseline.scores[testCase.id]) added++;
      const group = groupOf(testCase);
      for (const [index, comparer] of comparers.entries()) {
        const own = trials.filter(({ entry }) => entry === index);
        for (const flip of comparer.add(testCase, own, group))
          if (flips[flip.direction].length < mostFlips) flips[flip.direction].push(flip);
      }
    },
    result() {
      const evidence = comparers.map((comparer) => comparer.result());
      const { models: decisions, ...decision } = decide(
        evidence.map(({ paired }) => paired),
        evidence.map(({ further }) => further),
      );
      return {
        ...decision,
        baselineRunId: baseline.runId,
        runId: run.id,
        models: evidence.map(({ decided }, index) => decided(itemAt(decisions, index))),
        flips: [...flips.worse, ...flips.better],
        schema,
        // Where nothing was sent, no model served, and that is no change.
        changes: isEmpty && isPartial({ baseline }) ? [] : changesOf(baseline, outline.result(), partners),
        dropped: baseline.dropped,
        added,
        changed: countedChanges(baseline),
      };
    },
  };
}
