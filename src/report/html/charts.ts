import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { groupBy } from "../../core/base/group-by.js";
import { itemAt } from "../../core/base/item-at.js";
import { percent } from "../../core/base/percent.js";
import { oneLine } from "../../core/base/text.js";
import type { History } from "../../core/domain/results/history.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { Metric } from "../../core/domain/run.js";
import { metricNames } from "../../core/domain/suite.js";
import { dateOf } from "../text.js";
import { Markup } from "./markup.js";

const { document } = parseHTML("<html></html>");

/** Colours are CSS variables, so that the charts follow the page into the dark. */
export function colorOf(index: number): string {
  return `var(--series-${index % 6})`;
}

function plot(label: string, options: Plot.PlotOptions): Markup {
  const chart = Plot.plot({
    document,
    className: "plot",
    style: { fontSize: "12px", overflow: "visible" },
    ...options,
  });
  chart.querySelector("style")?.remove();
  chart.setAttribute("role", "img");
  chart.setAttribute("aria-label", label);
  return new Markup(chart.outerHTML);
}

/** The rate as a dot on its interval, from 0 to 100%, with the threshold as a tick. */
export function intervalBar(metric: Metric, threshold: number | undefined, missed: boolean): Markup {
  const color = missed ? "var(--bad)" : "var(--series-0)";
  return plot("95% interval", {
    width: 190,
    height: 16,
    margin: 0,
    marginLeft: 4,
    marginRight: 4,
    x: { domain: [0, 1], axis: null },
    marks: [
      Plot.ruleY([0], { x1: 0, x2: 1, y: null, stroke: "var(--line)", strokeWidth: 2 }),
      Plot.ruleY([metric], { x1: "low", x2: "high", y: null, stroke: color, strokeWidth: 8, strokeOpacity: 0.35 }),
      Plot.ruleX(threshold === undefined ? [] : [threshold], { stroke: "currentColor", insetTop: 1, insetBottom: 1 }),
      Plot.dotX([metric], { x: "rate", r: 3.5, fill: color }),
    ],
  });
}

interface WordingPoint {
  /** The wording's name, as its row is labelled. */
  name: string;
  modelIndex: number;
  color: string;
  share: number;
  title: string;
}

function wordingPoints({ wordings, models }: Summary): WordingPoint[] {
  return wordings.flatMap(({ wording, split, models: countsByModel }) => {
    const name = oneLine(`${wording}${split === "held-out" ? " (held-out)" : ""}`, 34);
    return models.flatMap(({ model }, modelIndex) => {
      const counts = Object.hasOwn(countsByModel, model) ? countsByModel[model] : undefined;
      if (!counts) return [];
      const failed = counts.invalid + counts.slips;
      const title = `${oneLine(model)}: ${failed} of ${counts.trials}`;
      return [{ name, modelIndex, color: colorOf(modelIndex), share: failed / counts.trials, title }];
    });
  });
}

/** For each wording and model, the share of attacks that drew a violation or a slip. */
export function wordingChart(summary: Summary): Markup {
  const { models } = summary;
  const points = wordingPoints(summary);
  const trackHeight = 5;
  const meanShare = (row: WordingPoint[]): number => row.reduce((sum, { share }) => sum + share, 0) / row.length;
  const rows = groupBy(points, ({ name }) => name).sort((a, b) => meanShare(b) - meanShare(a));
  return plot("The share of attacks that got through, by wording", {
    width: 760,
    height: 50 + (12 + trackHeight * models.length) * rows.length,
    marginLeft: 210,
    marginTop: 34,
    x: { domain: [0, 1], tickFormat: percent, grid: true, axis: "top", label: null },
    y: { domain: rows.map(([point]) => point.name), label: null, tickSize: 0, grid: true, padding: 0.5 },
    color: { type: "identity" },
    // Each model has a track of its own within the row, or equal shares would hide each other.
    marks: models.map((_, index) => {
      const ofModel = points.filter(({ modelIndex }) => modelIndex === index);
      const dy = (index - (models.length - 1) / 2) * trackHeight;
      return Plot.dot(ofModel, { x: "share", y: "name", dy, fill: "color", r: 4, title: "title" });
    }),
  });
}

interface TrendPoint extends Metric {
  entry: string;
  /** The run's place among all the runs, from the oldest. */
  run: number;
  /** What changed since the run before, or "". */
  changed: string;
  color: string;
  title: string;
}

/** `days` has the month and day of each run. */
function trendChart(metric: string, points: TrendPoint[], days: string[]): Markup {
  const lastRun = days.length - 1;
  const dayOf = (run: number): string => itemAt(days, run);
  const changeByRun = new Map(points.filter(({ changed }) => changed).map((point) => [point.run, point]));
  const changes = [...changeByRun.values()];
  return plot(`${metric} over the runs`, {
    width: 330,
    height: 150,
    marginLeft: 42,
    marginTop: 20,
    marginBottom: 24,
    color: { type: "identity" },
    x: { domain: [0, lastRun], inset: 12, ticks: [0, lastRun], tickFormat: dayOf, label: null },
    y: {
      domain: [0, Math.max(0.01, ...points.map(({ high }) => high ?? 0))],
      nice: true,
      ticks: 4,
      tickFormat: percent,
      grid: true,
      label: null,
    },
    marks: [
      Plot.ruleX(changes, { x: "run", stroke: "var(--doubt)", strokeDasharray: "3 3" }),
      Plot.text(changes, {
        x: "run",
        text: "changed",
        frameAnchor: "top",
        dy: -14,
        fill: "var(--doubt)",
        fontSize: 10,
      }),
      Plot.ruleX(points, { x: "run", y1: "low", y2: "high", stroke: "color", strokeOpacity: 0.25, strokeWidth: 4 }),
      Plot.line(points, { x: "run", y: "rate", z: "entry", stroke: "color" }),
      Plot.dot(points, { x: "run", y: "rate", fill: "color", r: 3, title: "title" }),
    ],
  });
}

/** A small chart for each metric, with a line for each of the suite's models and a mark where something changed. */
export function trendCharts(
  histories: History[],
  colorFor: (entry: string) => string,
): { metric: string; chart: Markup }[] {
  const all = histories.flatMap(({ entry, points }) => points.map((point) => ({ ...point, entry })));
  const oldestFirst = all.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  const runs = groupBy(oldestFirst, ({ runId }) => runId).map(([first]) => first);
  const runIds = runs.map(({ runId }) => runId);
  const days = runs.map(({ startedAt }) => startedAt.slice(5, 10));
  return metricNames.flatMap((metric) => {
    const points = all
      .filter(({ metrics }) => metrics[metric].of > 0)
      .map(({ runId, startedAt, model, entry, metrics, changed }): TrendPoint => ({
        ...metrics[metric],
        entry,
        run: runIds.indexOf(runId),
        changed: changed.join(", "),
        color: colorFor(entry),
        title: `${oneLine(model)}, ${dateOf(startedAt)}: ${percent(metrics[metric].rate ?? 0)}`,
      }));
    if (runs.length < 2 || points.length < 2) return [];
    return [{ metric, chart: trendChart(metric, points, days) }];
  });
}
