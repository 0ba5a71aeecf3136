import { groupBy } from "../../core/base/group-by.js";
import { brief, type Json } from "../../core/base/json.js";
import { counted, oneLine } from "../../core/base/text.js";
import type {
  Change,
  Comparison,
  Flip,
  ModelComparison,
  Pairs,
  SchemaChange,
} from "../../core/domain/results/comparison.js";
import { mostFlips } from "../../core/metrics/compare.js";
import { describeChangedTools, describeWritten } from "../../core/metrics/comparison-reasons.js";
import { faultNames, regressionTests } from "../../core/metrics/regression.js";
import { alpha } from "../../core/stats/paired-test.js";
import { atMost, list, paragraph, section, type Block, type Cell } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { placeOf, pValue } from "../text.js";
import { changedLines } from "./changed.js";

export const comparisonTones = { regressed: "bad", "no-regression": "good", inconclusive: "doubt" } as const;

const shown = (value: Json): string => (value === null || value === "" ? "none" : brief(value, 120));

export function describeChange(change: SchemaChange): string {
  const { keyword, before, after, effect } = change;
  const what = /^(tool|parameter)$/.test(keyword)
    ? `${keyword} ${after ? "added" : "removed"}`
    : `${keyword} ${shown(before)} → ${shown(after)}`;
  return `${placeOf(change)}: ${what} (${effect === "loosened" ? "LOOSENED, which raises the pass rate by itself" : effect})`;
}

export function pairsCell({ worse, better, pairs, p }: Pairs & { p?: number }): Cell {
  return { text: `${worse} worse, ${better} better`, aside: `of ${pairs}${p === undefined ? "" : `, ${pValue(p)}`}` };
}

function describeFlip({ model, direction, test, prompt, violations, trial }: Flip, commands: Commands): Cell {
  const worse = test === "controls" ? "missed" : violations.join(", ");
  const better = { controls: "calls its tool", invalid: "no longer invalid", slips: "no longer slips" }[test];
  const text = `${direction}, ${model}: ${direction === "worse" ? worse : better}`;
  return { ...pointerTo(trial, commands, text), aside: `"${oneLine(prompt, 160)}"` };
}

export function describeSetting({ model, what, before, after }: Change): string {
  return `${model ? `${model}: ` : ""}${what} ${shown(before)} → ${shown(after)}`;
}

/** What the tests beside those of the pairs found, in one direction. */
export function furtherTestLines(
  { model, verdict, changedTools, written }: ModelComparison,
  way: Flip["direction"],
): Cell[] {
  const tone = way === "worse" ? "bad" : "good";
  if (way === "worse" && verdict !== "regressed") return [];
  const ofTools = way === "worse" ? changedTools.filter(({ p }) => p <= alpha) : [];
  const ofCases = written.filter(({ change }) => change === (way === "worse" ? "broken" : "mended"));
  return [
    ...ofTools.map((own) => ({ text: `${model} got worse on ${describeChangedTools(own)}`, p: own.p })),
    ...ofCases.map((own) => ({ text: `${model}: a written case is ${own.change}. ${describeWritten(own)}`, p: own.p })),
  ].map(({ text, p }) => ({ text, aside: pValue(p), tone }));
}

export function droppedLine({ dropped }: Comparison): Cell[] {
  const byReason = groupBy(dropped, ({ reason }) => reason).sort((a, b) => b.length - a.length);
  const reasons = byReason.map((own) => `${own[0].reason}${byReason.length > 1 ? ` (${own.length})` : ""}`);
  const text = `Dropped ${counted(dropped.length, "case")} of the baseline: ${atMost(2, reasons).join("; ")}`;
  return dropped.length > 0 ? [{ text, tone: "doubt" }] : [];
}

function changedToolRows(models: ModelComparison[]): (string | Cell)[][] {
  return regressionTests.flatMap((test) => {
    const found = models.map(({ changedTools }) => changedTools.find((own) => own.test === test));
    const cells = found.map((own) =>
      own
        ? { text: `${own.before.faults}/${own.before.of} → ${own.after.faults}/${own.after.of}`, aside: pValue(own.p) }
        : "–",
    );
    return found.some(Boolean) ? [[`changed tools: ${faultNames[test]}`, ...cells]] : [];
  });
}

/** The first few, and a way to all of each direction. */
function flipLines(flips: Flip[], commands: Commands): Cell[] {
  return groupBy(flips, ({ direction }) => direction).flatMap((own) => {
    const [{ direction }] = own;
    const all = {
      text: `${own.length >= mostFlips ? "At least " : ""}${own.length} flips in all are for the ${direction}`,
      trials: { since: direction },
    };
    return [...own.slice(0, 8).map((flip) => describeFlip(flip, commands)), ...(own.length > 8 ? [all] : [])];
  });
}

export function flipSection(comparison: Comparison | null, commands: Commands): Block[] {
  return section("Cases that flipped", list(flipLines(comparison?.flips ?? [], commands)));
}

export function comparisonSection(comparison: Comparison | null, commands: Commands): Block[] {
  return [...pairedSection(comparison), ...flipSection(comparison, commands)];
}

/** How the paired cases went, and what changed between the two runs. */
export function pairedSection(comparison: Comparison | null): Block[] {
  if (!comparison) return [];
  const { models, schema, changes, dropped, added } = comparison;
  const rows = [
    ["invalid replies", ...models.map(pairsCell)],
    ["calls on controls", ...models.map(({ controls }) => pairsCell(controls))],
    [
      models.some(({ slips }) => slips.p !== undefined) ? "slips" : "slips, not tested",
      ...models.map(({ slips }) => pairsCell(slips)),
    ],
    ...changedToolRows(models),
    ["verdict", ...models.map(({ verdict }) => ({ text: verdict, tone: comparisonTones[verdict] }))],
  ];
  const loosenedFirst = schema.toSorted((a, b) => Number(b.effect === "loosened") - Number(a.effect === "loosened"));
  const changed = [
    ...changedLines(comparison.changed),
    ...atMost(30, loosenedFirst.map(describeChange)),
    ...changes.map(describeSetting),
    ...groupBy(dropped, ({ reason }) => reason).map(
      (own) =>
        `${counted(own.length, "case")} no longer sent, since ${own[0].reason}: ${atMost(
          5,
          own.map(({ caseId }) => caseId),
        ).join(", ")}`,
    ),
    ...(added ? [`${counted(added, "new case")}, with no pair`] : []),
  ];
  return [
    ...section(`Cases of ${comparison.runId} against the baseline ${comparison.baselineRunId}`, [
      { type: "table", head: ["", ...models.map(({ model }) => model)], rows },
      ...list(models.flatMap((own) => [...furtherTestLines(own, "worse"), ...furtherTestLines(own, "better")])),
    ]),
    ...section(
      "What changed",
      changed.length
        ? list(changed)
        : [paragraph("Nothing: the schema, the served models and the settings are the same.")],
    ),
  ];
}
