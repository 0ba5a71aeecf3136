import { itemAt } from "../../core/base/item-at.js";
import { isControl, type Case } from "../../core/domain/case.js";
import type { Improvement } from "../../core/domain/results/fix.js";
import { isJudged } from "../../core/domain/trial.js";
import { isClean } from "../../core/judge/right-end.js";
import { costsControls, improvementOf, type TrialsByCase } from "../../core/metrics/improvement.js";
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

/** At most `size` cases: those that failed, and for a quarter of the places controls that did not. */
function panelOf(failed: Case[], all: Case[], size: number): Case[] {
  const passingControls = all.filter((testCase) => isControl(testCase) && !failed.includes(testCase));
  const controls = passingControls.slice(0, Math.floor(size / 4));
  return [...failed.slice(0, size - controls.length), ...controls];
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
  const allCases = [...baseline.keys()];
  const panel = panelOf(failed, allCases, Math.max(1, Math.floor(panelTrials / edits.length)));
  const tried: Choice["tried"] = [];

  async function gainWith(trying: Edit[], cases: Case[]): Promise<number> {
    const ids = trying.map(({ id }) => id);
    const measured = await tester.measure(applied(trying, tester.original), cases, `trying ${ids.join(" + ")}`);
    const improvement = improvementOf(baseline, measured, tester.entries);
    tried.push({ edits: ids, failures: improvement.failures });
    return gainOf(improvement);
  }

  const ranked: { edit: Edit; gain: number }[] = [];
  for (const edit of edits) ranked.push({ edit, gain: await gainWith([edit], panel) });
  ranked.sort((a, b) => b.gain - a.gain);
  const best = itemAt(ranked, 0).edit;
  const topFive = ranked.slice(0, 5);
  // They are applied in the order in which they were given, whatever their rank.
  const helped = edits.filter((edit) => topFive.some((result) => result.edit === edit && result.gain > 0));
  let chosen = [best];
  if (helped.length > 1) {
    const gainAlone = await gainWith([best], allCases);
    const gainTogether = await gainWith(helped, allCases);
    if (gainTogether > gainAlone) chosen = helped;
  }
  return { edits: chosen, proposal: applied(chosen, tester.original), tried };
}
