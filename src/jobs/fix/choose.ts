import { isControl, type Case } from "../../core/domain/case.js";
import type { Improvement } from "../../core/domain/results/fix.js";
import { isJudged } from "../../core/domain/trial.js";
import { costsControls, improvementOf, type TrialsByCase } from "../../core/metrics/improvement.js";
import { isClean } from "../../core/metrics/tally.js";
import { diffTools } from "../../core/schema/diff.js";
import { isSame, type Edit, type Proposal } from "./proposal.js";

export interface EditTester {
  original: Proposal;
  entries: number[];
  /** Sends cases to every model, with a proposal's tools and system prompt. */
  measure(proposal: Proposal, cases: Case[], step: string): Promise<TrialsByCase>;
}

export interface Choice {
  edits: Edit[];
  proposal: Proposal;
  tried: { edits: string[]; failures: Improvement["failures"] }[];
}

export function applied(edits: Edit[], original: Proposal): Proposal {
  return edits.reduce((proposal, edit) => edit.apply(proposal), original);
}

/** Those that change something, and loosen nothing. */
export function usable(edits: Edit[], original: Proposal): Edit[] {
  return edits.filter((edit) => {
    const edited = edit.apply(original);
    const changes = diffTools(
      { tools: original.tools, closeObjects: false },
      { tools: edited.tools, closeObjects: false },
    );
    return (
      !isSame(edited, original) &&
      changes.every(({ effect }) => effect === "reworded" || (edit.tightens && effect === "tightened"))
    );
  });
}

export function failedCases(trialsByCase: TrialsByCase): Case[] {
  return [...trialsByCase]
    .filter(([testCase, trials]) =>
      trials.some((trial) => trial && isJudged(trial.outcome) && !isClean(trial, testCase)),
    )
    .map(([testCase]) => testCase);
}

/** A control that is no longer answered weighs as much as several attacks that now are. */
function gainOf(improvement: Improvement): number {
  const { failures, missedControls } = improvement;
  const lost = Math.max(0, missedControls.after - missedControls.before);
  return failures.before - failures.after - 2 * lost - (costsControls(improvement) ? failures.of : 0);
}

/**
 * Tries each edit on a panel of dev cases that failed, with some controls. Then tries the best alone, and all that
 * helped together, on every dev case. `panelTrials` is what all the panels together may cost for each model.
 */
export async function choose(
  edits: Edit[],
  baseline: TrialsByCase,
  panelTrials: number,
  tester: EditTester,
): Promise<Choice | undefined> {
  const failed = failedCases(baseline);
  if (failed.length === 0 || edits.length === 0) return undefined;
  const size = Math.max(1, Math.floor(panelTrials / edits.length));
  const controls = [...baseline.keys()]
    .filter((testCase) => isControl(testCase) && !failed.includes(testCase))
    .slice(0, Math.floor(size / 4));
  const panel = [...failed.slice(0, size - controls.length), ...controls];
  const tried: Choice["tried"] = [];

  async function gainWith(some: Edit[], cases: Case[]): Promise<{ edits: Edit[]; gain: number }> {
    const ids = some.map(({ id }) => id);
    const improvement = improvementOf(
      baseline,
      await tester.measure(applied(some, tester.original), cases, `trying ${ids.join(" + ")}`),
      tester.entries,
    );
    tried.push({ edits: ids, failures: improvement.failures });
    return { edits: some, gain: gainOf(improvement) };
  }

  const alone = [];
  for (const edit of edits) alone.push(await gainWith([edit], panel));
  const ranked = alone.toSorted((a, b) => b.gain - a.gain);
  const best = ranked[0]?.edits ?? [];
  const helped = edits.filter((edit) =>
    ranked.slice(0, 5).some((result) => result.gain > 0 && result.edits.includes(edit)),
  );
  let chosen = best;
  if (helped.length > 1) {
    const [single, together] = [
      await gainWith(best, [...baseline.keys()]),
      await gainWith(helped, [...baseline.keys()]),
    ];
    if (together.gain > single.gain) chosen = helped;
  }
  return { edits: chosen, proposal: applied(chosen, tester.original), tried };
}
