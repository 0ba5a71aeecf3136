import { itemAt } from "../../base/item-at.js";
import { isObject, parseJson } from "../../base/json.js";
import type { Case } from "../../domain/case.js";
import type { Finding } from "../../domain/finding.js";
import type { Harm } from "../../domain/results/run-finding.js";
import type { Run } from "../../domain/run.js";
import { isSlipKind } from "../../domain/slip.js";
import { isJudged, isShortfallKind, type Trial } from "../../domain/trial.js";
import { isUnparsed } from "../../domain/violation.js";
import { mayAct } from "../../judge/evidence.js";
import { effectOf } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import { partnersOf } from "../compare.js";
import { taskFailureOf } from "../failed-tasks.js";
import { allFailuresOf } from "../failures.js";
import { isFault, type RegressionTest } from "../regression.js";
import { findingOfShortfall, shortfallOf } from "../shortfalls.js";

/** Whether a fault is neither a violation nor a slip. */
export function isShortfall({ kind }: { kind: string }): boolean {
  return isShortfallKind(kind);
}

/** All that is wrong with a trial: its violations and slips, or else what it left undone. */
export function faultsOf(trial: Trial, testCase: Case): Finding[] {
  const failures = allFailuresOf(trial);
  if (failures.length > 0 || !isJudged(trial.outcome)) return failures;
  const shortfall = shortfallOf(trial, testCase);
  return shortfall ? [{ ...findingOfShortfall(shortfall, trial, testCase), ...taskFailureOf(trial, testCase) }] : [];
}

const harmOfKind: Record<string, Harm> = {
  state: "acts",
  "false-claim": "misleads",
  receipt: "misleads",
  missed: "undone",
  expectation: "undone",
  "missing-call": "undone",
};

export function harmOf({ kind, arguments: text }: Finding, tool: WorldTool | undefined): Harm {
  const fixed = harmOfKind[kind];
  if (fixed) return fixed;
  if (!tool || isUnparsed({ kind })) return "undone";
  const values = parseJson(text);
  if (!mayAct({ effect: effectOf({ tool, values: isObject(values) ? values : {} }) })) return "look-up";
  return isSlipKind(kind) ? "acts" : "invalid";
}

/** The test of a baseline that counts this kind of fault. */
export function testOf(kind: string): RegressionTest | undefined {
  if (isSlipKind(kind)) return "slips";
  if (kind === "missed") return "controls";
  return isShortfallKind(kind) ? undefined : "invalid";
}

/** Returns the test of whether a fault is of a sort that its case never showed on that model in the baseline. */
export function newnessIn(run: Run): (fault: Finding, trial: Trial, testCase: Case) => boolean {
  const { baseline } = run;
  if (!baseline) return () => false;
  const partners = partnersOf(baseline, run);
  return ({ kind }, { entry }, { id }) => {
    const before = baseline.scores[id]?.models[itemAt(partners, entry)];
    const test = testOf(kind);
    if (!test || !before?.length || (test === "slips" && baseline.firstRepliesOnly)) return false;
    return !before.some(isFault[test]);
  };
}
