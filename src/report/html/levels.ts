import * as Plot from "@observablehq/plot";
import { percent } from "../../core/base/percent.js";
import { oneLine } from "../../core/base/text.js";
import { successToHold, type Level } from "../../core/domain/level.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { LevelSummary } from "../../core/domain/results/tasks.js";
import { levelTable } from "../sections/levels.js";
import { intervalOf, rateOf } from "../text.js";
import { colorOf, plot } from "./charts.js";
import { chapter, type Chapter } from "./document.js";
import { blocks, linkTo, markup, type Markup } from "./markup.js";

function chartOf({ model, levels }: LevelSummary, played: Level[], color: string): Markup {
  const points = levels.map(({ level, success }) => ({
    ...success,
    level,
    title: `level ${level}: ${rateOf(success)}, ${success.count}/${success.of}, ${intervalOf(success)}`,
    link: linkTo({ model, level: `${level}` }),
  }));
  const options: Plot.PlotOptions = {
    width: 250,
    height: 170,
    marginLeft: 44,
    marginTop: 12,
    x: { type: "point", domain: played, tickFormat: (level: Level) => `level ${level}`, label: null },
    y: { domain: [0, 1], ticks: 2, tickFormat: percent, grid: true, label: null },
    marks: [
      Plot.ruleY([successToHold], { stroke: "var(--bad)", strokeDasharray: "6 3" }),
      Plot.ruleX(points, { x: "level", y1: "low", y2: "high", stroke: color, strokeOpacity: 0.25, strokeWidth: 6 }),
      Plot.line(points, { x: "level", y: "rate", stroke: color }),
      Plot.dot(points, { x: "level", y: "rate", fill: color, r: 4.5, title: "title", href: "link" }),
    ],
  };
  return markup`<figure><figcaption>${model}</figcaption>${plot(`Success of ${oneLine(model)} by level`, options)}</figure>`;
}

/** A small chart for each model, all on the same axes. */
export function levelsChapter(summary: Summary): Chapter[] {
  const played = [...new Set(summary.levels.flatMap(({ levels }) => levels.map(({ level }) => level)))].sort();
  const charts = summary.levels.map((own) =>
    chartOf(own, played, colorOf(summary.models.findIndex(({ model }) => model === own.model))),
  );
  const explanation = `The share of tasks that ended right, with its 95% interval. The dashed line is at ${percent(successToHold)}.`;
  const body = markup`<div class="charts">${charts}</div>${blocks(levelTable(summary))}`;
  return charts.length > 0 ? chapter("levels", "Levels", explanation, body) : [];
}
