import type { Baseline, RunOutline, Score } from "../domain/baseline.js";
import { isControl, promptOf, type Case } from "../domain/case.js";
import type { Run } from "../domain/run.js";
import { trialId, type Trial } from "../domain/trial.js";
import { diffTools, type SchemaChange } from "../schema/diff.js";
import { readTools } from "../schema/tools.js";
import { addPair, alpha, changeOf, corrected, noPairs, pairsNeeded, signTest, type Pairs } from "./paired-test.js";
import { changesOf, type Change } from "./run-changes.js";
import { outlineCollector, scoresOf } from "./snapshot.js";
import { unpairedCollector } from "./unpaired.js";

export interface Tested extends Pairs {
  /** One-sided, and corrected for the number of tests. */
  p: number;
}

/** `pairs`, `worse`, `better` and `p` are about invalid replies. */
export interface ModelComparison extends Tested {
  model: string;
  /** The baseline's model that it is paired with. */
  baselineModel: string | null;
  controls: Tested;
  /** Shown, and not tested. */
  slips: Pairs;
  /** Why no regression in the pairs would not be enough. Each goes on from the model's name. */
  doubts: string[];
  verdict: "regressed" | "no-regression" | "inconclusive";
}

export interface Flip {
  model: string;
  caseId: string;
  test: "invalid" | "controls";
  direction: "worse" | "better";
  prompt: string;
  /** A trial of the later run. */
  trial: string;
  violations: string[];
}

export interface Comparison {
  verdict: ModelComparison["verdict"];
  baselineRunId: string;
  runId: string;
  models: ModelComparison[];
  pairsNeeded: number;
  flips: Flip[];
  schema: SchemaChange[];
  changes: Change[];
  dropped: Baseline["dropped"];
  /** Cases that the baseline does not have. */
  added: number;
}

const mostFlips = 1000;

/** By name. Where each side has one model left over, one has taken the other's place. */
function partnersOf(before: string[], after: string[]): number[] {
  const [gone, come] = [before.filter((name) => !after.includes(name)), after.filter((name) => !before.includes(name))];
  return after.map((name) =>
    before.indexOf(gone.length === 1 && come.length === 1 && name === come[0] ? (gone[0] ?? "") : name),
  );
}

export interface Changes {
  invalid: number | undefined;
  controls: number | undefined;
  slips: number | undefined;
}

export function changesBetween(before: Score, after: Score, control: boolean): Changes {
  const change = (isFault: (one: Score[number]) => boolean): number | undefined =>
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
): { add(one: Case, trials: Trial[]): void; result(): Comparison } {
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

  function noteFlips(model: string, one: Case, trials: Trial[], changes: Changes): void {
    for (const test of ["invalid", "controls"] as const) {
      const change = changes[test];
      const trial = trials.find(({ outcome }) => outcome === "invalid") ?? trials[0];
      if (!change || !trial || flips.length >= mostFlips) continue;
      const violations = trial.calls.flatMap((call) =>
        call.violations.map(({ path, kind }) => `${call.name}${path && ` ${path}`}: ${kind}`),
      );
      flips.push({
        model,
        caseId: one.id,
        test,
        direction: change > 0 ? "worse" : "better",
        prompt: promptOf(one.messages),
        trial: trialId(run.id, trial.slot),
        violations,
      });
    }
  }

  return {
    add(one, trials) {
      outline.add(one, trials);
      const earlier = baseline.scores[one.id];
      if (!earlier) added++;
      for (const [index, after] of scoresOf(run, one, trials).entries()) {
        unpaired[index]?.add(one, after);
        const before = earlier?.models[partners[index] ?? -1];
        if (!before) continue;
        const changes = changesBetween(before, after, earlier.controlOf !== null && isControl(one));
        addChanges(paired[index] as Paired, changes);
        noteFlips(
          names[index] ?? "",
          one,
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
          model: names[index] ?? "",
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
