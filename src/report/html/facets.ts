// The values by which the page's filters find a trial.
import { distinct } from "../../core/base/json.js";
import { oneLine } from "../../core/base/text.js";
import { caseKindOf, type Case } from "../../core/domain/case.js";
import { constraintKey, constraintOf } from "../../core/domain/constraint.js";
import { signatureKey, type Finding } from "../../core/domain/finding.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { clauseKey } from "../../core/domain/rule.js";
import type { Trial } from "../../core/domain/trial.js";
import { kindName } from "../sections/kinds.js";
import { placeOfFault } from "../sections/run-findings.js";
import { suspectsByFact } from "../sections/suspects.js";
import type { Entry } from "./page/data.js";

/** Returns what gives the place, from 1, of the item that has a key. */
function placesOf<Item>(items: Item[], keysOf: (item: Item) => string[]): (key: string) => string[] {
  const places = new Map(items.flatMap((item, index) => keysOf(item).map((key) => [key, [`${index + 1}`]])));
  return (key) => places.get(key) ?? [];
}

/** A name that was made up is no tool to choose. */
function toolsOf({ tool, target }: Case, faults: Finding[]): string[] {
  if (faults.length === 0) return tool === null || target?.keyword === "tool" ? [] : [tool];
  return faults.filter(({ kind }) => kind !== "unknown-tool").map((fault) => fault.tool);
}

/** `open` are those of the trial's `faults` that are not known. */
export function facetFinder(
  summary: Summary,
): (testCase: Case, trial: Trial, faults: Finding[], open: Finding[]) => Entry["facets"] {
  const finding = placesOf(summary.findings, ({ parts }) => parts.map(signatureKey));
  const constraint = placesOf(summary.constraints, (own) => [constraintKey(own)]);
  const suspect = placesOf(suspectsByFact(summary), ([{ unknown }]) => [unknown]);
  const rule = placesOf(summary.policy.clauses, (own) => [clauseKey(own)]);
  const names = (texts: string[]): string[] => distinct(texts.map((text) => oneLine(text)));

  return (testCase, trial, faults, open) => {
    const { id, tool, target, saved, strategy, level, twin, task } = testCase;
    const kind = caseKindOf(testCase);
    return {
      model: names([trial.model]),
      tool: names(toolsOf(testCase, faults)),
      kind: distinct([kind, kindName({ kind, strategy })]),
      level: level && [`${level}`],
      pair: twin === undefined ? undefined : [id < twin ? id : twin],
      place: names(open.map(placeOfFault)),
      finding: open.flatMap((fault) => finding(signatureKey(fault))),
      suspect: trial.suspects.flatMap(({ unknown }) => suspect(unknown)),
      constraint: tool && target && !saved ? constraint(constraintKey(constraintOf(tool, target))) : undefined,
      rule: task?.rule === undefined ? undefined : rule(clauseKey({ tool: `${tool}`, clause: task.rule })),
    };
  };
}
