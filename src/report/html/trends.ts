import * as Plot from "@observablehq/plot";
import { groupBy } from "../../core/base/group-by.js";
import { itemAt } from "../../core/base/item-at.js";
import { percent } from "../../core/base/percent.js";
import { oneLine } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { Metric } from "../../core/domain/run.js";
import { metricNames, type MetricName } from "../../core/domain/suite.js";
import { dateOf, rateOf } from "../text.js";
import { colorOf, legend, plot } from "./charts.js";
import { linkTo, markup, scrolling, type Markup } from "./markup.js";

interface Point extends Metric {
  entry: string;
  /** The run's place among all the runs, from the oldest. */
  run: number;
  color: string;
  title: string;
  link: string;
}

interface RunMark {
  label: string;
  /** That it is the baseline, and what changed since the run before. */
  notes: string[];
}

function chartOf(metric: MetricName, points: Point[], runs: RunMark[], thresholds: number[]): Markup {
  const noted = runs.flatMap(({ notes }, run) => (notes.length > 0 ? [{ run, text: notes.join("\n") }] : []));
  const top = Math.max(0.01, ...thresholds, ...points.map(({ high }) => Number(high)));
  const options: Plot.PlotOptions = {
    width: Math.max(330, 110 + 14 * runs.length),
    height: 220,
    marginLeft: 50,
    marginRight: 56,
    marginTop: 28,
    marginBottom: 66,
    color: { type: "identity" },
    x: {
      domain: [0, runs.length - 1],
      inset: 12,
      ticks: [...runs.keys()],
      tickFormat: (run: number) => itemAt(runs, run).label,
      tickRotate: -55,
      label: null,
    },
    y: { domain: [0, top], nice: true, ticks: 4, tickFormat: percent, grid: true, label: null },
    marks: [
      Plot.ruleX(noted, { x: "run", stroke: "var(--doubt)", strokeDasharray: "3 3" }),
      Plot.text(noted, {
        x: "run",
        text: "text",
        frameAnchor: "top",
        lineAnchor: "bottom",
        dy: -4,
        fill: "var(--doubt)",
        fontSize: 10,
      }),
      Plot.ruleY(thresholds, { stroke: "var(--bad)", strokeDasharray: "6 3" }),
      Plot.textY(thresholds, {
        text: () => "threshold",
        frameAnchor: "right",
        textAnchor: "start",
        dx: 4,
        fill: "var(--bad)",
        fontSize: 10,
      }),
      Plot.ruleX(points, { x: "run", y1: "low", y2: "high", stroke: "color", strokeOpacity: 0.25, strokeWidth: 4 }),
      Plot.line(points, { x: "run", y: "rate", z: "entry", stroke: "color" }),
      Plot.dot(points, { x: "run", y: "rate", fill: "color", r: 4, title: "title", href: "link" }),
    ],
  };
  return plot(`${metric} over the runs`, options);
}

/** A small chart for the pass rate and each metric that has moved, with a line for each of the suite's models. */
export function trends({ history, gate, baseline, runId: ownRun }: Summary): Markup {
  const all = history.flatMap(({ entry, points }, index) =>
    points.map((point) => ({ ...point, entry, color: colorOf(index) })),
  );
  const byRun = groupBy(
    all.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt)),
    ({ runId }) => runId,
  );
  if (byRun.length < 2) return markup`<p class="quiet">They appear from the second run in one database.</p>`;
  const runIds = byRun.map(([{ runId }]) => runId);
  const runs = byRun.map((own) => ({
    label: dateOf(own[0].startedAt).slice(5),
    notes: [
      ...(own[0].runId === baseline?.baselineRunId ? ["baseline"] : []),
      ...new Set(own.flatMap(({ changed }) => changed.map((what) => `new ${what === "served" ? "model" : what}`))),
    ],
  }));

  const hasMoved = (metric: MetricName): boolean =>
    history.some(({ points }) => new Set(points.map(({ metrics }) => metrics[metric].rate)).size > 1);
  const charted = metricNames.filter((metric) => metric === "passRate" || hasMoved(metric));
  const figures = charted.map((metric) => {
    const points = all
      .filter(({ metrics }) => metrics[metric].of > 0)
      .map(({ runId, startedAt, model, entry, color, metrics }): Point => ({
        ...metrics[metric],
        entry,
        color,
        run: runIds.indexOf(runId),
        title: `${oneLine(model)}, ${runId}, ${dateOf(startedAt)}: ${rateOf(metrics[metric])}`,
        link: linkTo(runId === ownRun ? { model } : { run: runId }),
      }));
    const thresholds = gate
      .filter((entry) => entry.metric === metric && !entry.tool && !entry.strategy)
      .map(({ threshold }) => threshold);
    const chart = points.length > 1 && chartOf(metric, points, runs, [...new Set(thresholds)]);
    return chart && markup`<figure><figcaption>${metric}</figcaption>${scrolling(chart)}</figure>`;
  });
  const isElsewhere = baseline !== null && !runIds.includes(baseline.baselineRunId);
  return markup`${isElsewhere && markup`<p class="quiet">The baseline is not among these runs.</p>`}
${legend(history.map(({ entry }) => entry))}<div class="charts trends">${figures}</div>`;
}
