import { itemAt } from "../base/item-at.js";
import type { Baseline, RunOutline, Score } from "../domain/baseline.js";
import { isControl, promptOf, type Case } from "../domain/case.js";
import type { Comparison, Flip, ModelComparison, Pairs } from "../domain/results/comparison.js";
import type { Run } from "../domain/run.js";
import { trialId, type Trial } from "../domain/trial.js";
import { diffTools } from "../schema/diff.js";
import { readTools } from "../schema/tools.js";
import { addPair, alpha, changeOf, corrected, noPairs, pairsNeeded, signTest } from "../stats/paired-test.js";
import { changesOf } from "./run-changes.js";
import { outlineCollector, scoresOf } from "./snapshot.js";
import { unpairedCollector } from "./unpaired.js";

const mostFlips = 1000;

/**
 * For each later model, the index of the earlier one that it is compared with, or -1. Models are matched by name. If
 * just one has gone and just one is new, the new one has replaced the other, and those two are matched.
 */
function partnersOf(before: string[], after: string[]): number[] {
  const [removed, ...alsoRemoved] = before.filter((name) => !after.includes(name));
  const [added, ...alsoAdded] = after.filter((name) => !before.includes(name));
  const isReplacement = removed !== undefined && alsoRemoved.length === 0 && alsoAdded.length === 0;
  return after.map((name) => before.indexOf(isReplacement && name === added ? removed : name));
}

export interface Changes {
  invalid: number | undefined;
  controls: number | undefined;
  slips: number | undefined;
}

export function changesBetween(before: Score, after: Score, control: boolean): Changes {
  const change = (isFault: (repeat: Score[number]) => boolean): number | undefined =>
    changeOf(before.map(isFault), after.map(isFault));
  return {
    invalid: change(({ invalid }) => invalid),
    controls: control ? change(({ called }) => !called) : undefined,
    slips: change(({ slip }) => slip),
  };
}

export type Paired = Record<keyof Changes, Pairs>;

export function noPaired(): Paired {
  return { invalid: noPairs(), controls: noPairs(), slips: noPairs() };
}

export function addChanges(paired: Paired, changes: Changes): void {
  for (const test of ["invalid", "controls", "slips"] as const) addPair(paired[test], changes[test]);
}

/** Two tests for each model: more invalid replies, and fewer controls that call their tool. */
export function decide(
  models: Paired[],
  unpaired: string[][] = [],
): Pick<Comparison, "verdict" | "pairsNeeded"> & { models: Omit<ModelComparison, "model" | "baselineModel">[] } {
  const ps = corrected(
    models.flatMap(({ invalid, controls }) => [invalid, controls]).map(({ worse, better }) => signTest(worse, better)),
  );
  const needed = pairsNeeded(ps.length);
  const decided = models.map(({ invalid, controls, slips }, index) => {
    const [p = 1, controlsP = 1] = ps.slice(2 * index);
    const tooFew = `has ${invalid.pairs} cases in common with the baseline, and ${needed} would do.`;
    const doubts = [...(invalid.pairs < needed ? [tooFew] : []), ...(unpaired[index] ?? [])];
    const verdict: Comparison["verdict"] =
      Math.min(p, controlsP) <= alpha ? "regressed" : doubts.length ? "inconclusive" : "no-regression";
    return { ...invalid, p, controls: { ...controls, p: controlsP }, slips, doubts, verdict };
  });
  const worst = (["regressed", "inconclusive"] as const).find((verdict) =>
    decided.some((model) => model.verdict === verdict),
  );
  return { verdict: worst ?? "no-regression", pairsNeeded: needed, models: decided };
}

export function comparisonCollector(
  baseline: Baseline,
  run: Run,
): { add(testCase: Case, trials: Trial[]): void; result(): Comparison } {
  const names = run.suite.models.map(({ name }) => name);
  const partners = partnersOf(
    baseline.models.map(({ name }) => name),
    names,
  );
  const paired = names.map(noPaired);
  const unpaired = partners.map((partner) => unpairedCollector(baseline, partner));
  const outline = outlineCollector(run);
  const flips: Flip[] = [];
  let added = 0;

  function noteFlips(model: string, testCase: Case, trials: Trial[], changes: Changes): void {
    for (const test of ["invalid", "controls"] as const) {
      const change = changes[test];
      const trial = trials.find(({ outcome }) => outcome === "invalid") ?? trials[0];
      if (!change || !trial || flips.length >= mostFlips) continue;
      const violations = trial.calls.flatMap((call) =>
        call.violations.map(({ path, kind }) => `${call.name}${path && ` ${path}`}: ${kind}`),
      );
      flips.push({
        model,
        caseId: testCase.id,
        test,
        direction: change > 0 ? "worse" : "better",
        prompt: promptOf(testCase.messages),
        trial: trialId(run.id, trial.slot),
        violations,
      });
    }
  }

  return {
    add(testCase, trials) {
      outline.add(testCase, trials);
      const earlier = baseline.scores[testCase.id];
      if (!earlier) added++;
      for (const [index, after] of scoresOf(run, testCase, trials).entries()) {
        unpaired[index]?.add(testCase, after);
        const before = earlier?.models[partners[index] ?? -1];
        if (!before) continue;
        const changes = changesBetween(before, after, earlier.controlOf !== null && isControl(testCase));
        addChanges(paired[index] as Paired, changes);
        noteFlips(
          itemAt(names, index),
          testCase,
          trials.filter(({ entry }) => entry === index),
          changes,
        );
      }
    },
    result() {
      const { models, ...decision } = decide(
        paired,
        unpaired.map(({ doubts }) => doubts()),
      );
      const toolSet = ({ tools, settings }: RunOutline): Parameters<typeof diffTools>[0] => ({
        tools: readTools(tools),
        closeObjects: settings.closeObjects !== false,
      });
      const now = outline.result();
      return {
        ...decision,
        baselineRunId: baseline.runId,
        runId: run.id,
        models: models.map((model, index) => ({
          model: itemAt(names, index),
          baselineModel: baseline.models[partners[index] ?? -1]?.name ?? null,
          ...model,
        })),
        flips: flips.sort((a, b) => b.direction.localeCompare(a.direction)),
        schema: diffTools(toolSet(baseline), toolSet(now)),
        changes: changesOf(baseline, now, partners),
        dropped: baseline.dropped,
        added,
      };
    },
  };
}

/** Why each model that did not come through did not. */
export function comparisonReasons({
  models,
}: Comparison): { verdict: "fail" | "inconclusive"; kind: string; text: string }[] {
  return models.flatMap(({ model, verdict, controls, doubts, ...invalid }) => {
    if (verdict !== "regressed")
      return doubts.map((doubt) => ({ verdict: "inconclusive" as const, kind: "baseline", text: `${model} ${doubt}` }));
    const tests = [
      [invalid, "invalid replies"],
      [controls, "calls on controls"],
    ] as const;
    return tests
      .filter(([{ p }]) => p <= alpha)
      .map(([{ worse, better, p }, what]) => ({
        verdict: "fail" as "fail" | "inconclusive",
        kind: "baseline",
        text: `${model} regressed in ${what}: ${worse} cases are worse and ${better} better (p = ${p.toPrecision(2)}).`,
      }));
  });
}
