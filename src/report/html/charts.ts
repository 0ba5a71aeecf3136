import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { groupBy } from "../../core/base/group-by.js";
import { percent } from "../../core/base/percent.js";
import { oneLine } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { Markup, markup } from "./markup.js";

const { document } = parseHTML("<html></html>");

/** Colours are CSS variables, so that the charts follow the page into the dark. */
export function colorOf(index: number): string {
  return `var(--series-${index % 6})`;
}

export function legend(names: string[]): Markup {
  return markup`<p class="legend">${names.map((name, index) => markup`<span><span style="color: ${colorOf(index)}">●</span> ${name}</span>`)}</p>`;
}

/** A chart with links in it must be a `group`, since a screen reader does not look inside an `img`. */
export function plot(label: string, options: Plot.PlotOptions, role: "img" | "group" = "img"): Markup {
  const chart = Plot.plot({
    document,
    className: "plot",
    style: { fontSize: "12px", overflow: "visible" },
    ...options,
  });
  chart.querySelector("style")?.remove();
  chart.setAttribute("role", role);
  chart.setAttribute("aria-label", label);
  // A tenth of a pixel is as fine as a screen shows.
  return new Markup(
    chart.outerHTML.replace(/ (?:d|transform|c[xy]|[xy][12])="[^"]*"/g, (place) => place.replace(/(\.\d)\d+/g, "$1")),
  );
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
