import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { Markup, markup } from "./markup.js";

const { document } = parseHTML("<html></html>");

/** Colours are CSS variables, so that the charts follow the page into the dark. */
export function colorOf(index: number): string {
  return `var(--series-${index % 6})`;
}

export function legend(names: string[]): Markup {
  return markup`<p class="legend">${names.map((name, index) => markup`<span><span style="color: ${colorOf(index)}">●</span> ${name}</span>`)}</p>`;
}

/** A chart with links in it is a `group`, since a screen reader does not look inside an `img`. */
export function plot(label: string, options: Plot.PlotOptions): Markup {
  const chart = Plot.plot({
    document,
    className: "plot",
    style: { fontSize: "12px", overflow: "visible" },
    ...options,
  });
  chart.querySelector("style")?.remove();
  chart.setAttribute("role", "group");
  chart.setAttribute("aria-label", label);
  // A tenth of a pixel is as fine as a screen shows.
  return new Markup(
    chart.outerHTML.replace(/ (?:d|transform|c[xy]|[xy][12])="[^"]*"/g, (place) => place.replace(/(\.\d)\d+/g, "$1")),
  );
}
