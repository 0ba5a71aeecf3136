import { counted } from "../../core/base/text.js";
import type { ModelSummary, Summary } from "../../core/domain/results/summary.js";
import type { MetricName } from "../../core/domain/suite.js";
import type { Block, Cell } from "../blocks.js";
import { intervalOf, rateOf } from "../text.js";
import { tooLongNotes } from "./kinds.js";
import { modelNotes } from "./models.js";
import { policyNotes } from "./policy.js";
import { costOfThousand, costTitle, rankCell, tradeNotes } from "./ranking.js";
import { gateCell } from "./verdict.js";

const mainMetrics: MetricName[] = ["passRate", "slips", "controlCalls", "taskSuccess"];

/** A row for each model, the best first. Where there are more than `most`, the best and those that miss the gate are kept. */
export function overviewTable(summary: Summary, most = Infinity): Block {
  const { models, gate, ranking } = summary;
  const shown = mainMetrics.filter((name) => name === "passRate" || models.some(({ metrics }) => metrics[name].of > 0));
  const { ranked } = ranking.models;
  const places = new Map(ranked.map(({ name }, index) => [name, index]));
  const placeOf = ({ model }: ModelSummary): number => places.get(model) ?? ranked.length;
  const isComparison = ranked.length > 1;
  const hasCosts = models.length > 1 && models.some(({ cost }) => cost);
  const rows = models
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((own, index) => {
      const { model, metrics } = own;
      const clean = ranked[placeOf(own)]?.clean;
      const rates = shown.map((name): Cell => {
        const isMissed = gate.some((entry) => entry.model === model && entry.metric === name && !entry.held);
        const text = metrics[name].of > 0 ? rateOf(metrics[name]) : "–";
        return isMissed ? { text: `${text} ✗`, tone: "bad" } : { text };
      });
      const whole = gateCell(model, summary);
      // Where no figure in the row is marked, the row must say what is missed.
      const standing = rates.some(({ tone }) => tone) ? { ...whole, aside: undefined } : whole;
      const cleanCell = clean ? { text: rateOf(clean), aside: intervalOf(clean) } : "–";
      return {
        matters: index === 0 || standing.tone === "bad",
        cells: [
          { text: model, trials: { model } },
          standing,
          ...(isComparison ? [rankCell(ranking.models, placeOf(own))] : []),
          cleanCell,
          ...rates,
          ...(hasCosts ? [costOfThousand(own)] : []),
        ],
      };
    });
  const head = [
    "model",
    "gate",
    ...(isComparison ? ["rank"] : []),
    "clean",
    ...shown,
    ...(hasCosts ? [costTitle] : []),
  ];
  if (rows.length <= most + 1) return { type: "table", head, rows: rows.map(({ cells }) => cells) };
  const chosen = rows.toSorted((a, b) => Number(b.matters) - Number(a.matters)).slice(0, most);
  const kept = rows.filter((row) => chosen.includes(row));
  const rest = [`and ${rows.length - most} more`, ...head.slice(1).map(() => "")];
  return { type: "table", head, rows: [...kept.map(({ cells }) => cells), rest] };
}

/** What a reader must know to trust the rows, and what else is wrong that is no finding. The gravest come first. */
export function caveatsOf(summary: Summary): string[] {
  const { unjudged, saved, staleSaved, known } = summary;
  const stillFailing = saved.filter(({ status }) => status === "still-failing").length;
  const accepted = known.flatMap(({ failures }) => failures).reduce((sum, { count }) => sum + count, 0);
  const idle = known.filter(({ status }) => status !== "accepted").length;
  return [
    ...(summary.rebuilt
      ? ["An earlier release judged this run. The verdict is its own, and the rest is worked out from its trials."]
      : []),
    ...unjudged
      .slice(0, 2)
      .map(({ model, outcome, count, cause }) => `Not judged: ${model}, ${count} ${outcome}: ${cause}`),
    ...policyNotes(summary),
    ...tradeNotes(summary),
    ...tooLongNotes(summary),
    ...(saved.length > 0 ? [`Saved failures came back in ${stillFailing} of ${counted(saved.length, "check")}.`] : []),
    ...(accepted > 0 ? [`The rates leave out ${counted(accepted, "failure")} that the suite lists as known.`] : []),
    ...(idle > 0 ? [`Of the suite's known entries, ${idle} expired or matched nothing.`] : []),
    ...modelNotes(summary),
    ...staleSaved,
  ];
}
