import { createHash } from "node:crypto";
import { counted } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { list, section, type Block } from "../blocks.js";
import { titleOf, verdictTones } from "../outline.js";
import type { Report } from "../report.js";
import { comparisonSection } from "../sections/comparison.js";
import { failureSection, knownSection, unansweredSection, unjudgedSection } from "../sections/failures.js";
import { guardSection, savedSection } from "../sections/guard.js";
import { countsTable, modelNotes } from "../sections/models.js";
import { rankingSection, tradeNotes } from "../sections/ranking.js";
import { dateOf } from "../text.js";
import { colorOf, trendCharts, wordingChart } from "./charts.js";
import { packedEntries } from "./entries.js";
import { explorer } from "./explorer.js";
import { blockMarkup, markup, Markup } from "./markup.js";
import { style } from "./style.js";
import { heatMap, metricsMarkup } from "./tables.js";

const script = `(${explorer.toString()})();`;
const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;

const blocks = (...parts: Block[][]): Markup[] => parts.flat().map(blockMarkup);

function legend(names: string[]): Markup {
  return markup`<p class="legend">${names.map((name, index) => markup`<span><span style="color: ${colorOf(index)}">●</span> ${name}</span>`)}</p>`;
}

function trends({ history }: Summary): Markup {
  const entries = history.map(({ entry }) => entry);
  const charts = trendCharts(history, (entry) => colorOf(entries.indexOf(entry)));
  if (charts.length === 0)
    return markup`<p class="quiet">Trends appear from the second run of this suite in one database.</p>`;
  const figures = charts.map(
    ({ metric, chart }) => markup`<figure><figcaption>${metric}</figcaption>${chart}</figure>`,
  );
  return markup`<p class="quiet">A dashed line marks a run in which the served ID or the schema changed.</p>${legend(entries)}<div class="trends">${figures}</div>`;
}

const filters = markup`<div class="filters">
${["model", "tool", "kind"].map((id) => markup`<label>${id}<select id="${id}"><option>all</option></select></label>`)}
<label>text<input id="search" type="search"></label></div>
<p id="count" class="quiet" role="status"></p><div id="entries" aria-busy="true"></div><button id="more" hidden>Show more</button>`;

function page({ summary, commands }: Report): Markup {
  const { name, runId, startedAt, cases, shard, verdict, reasons, models } = summary;
  const why = reasons.length ? blocks(list(reasons.map(({ text }) => text))) : markup`<p>Every threshold holds.</p>`;
  return markup`<header><h1>${name}</h1>
<p class="quiet">miscall run ${runId} · ${dateOf(startedAt)} UTC · ${counted(cases, "case")}${shard ? ` · shard ${shard.index}/${shard.count}` : ""}</p>
<nav>${["metrics", "constraints", "trials", "wordings", "trends"].map((id) => markup`<a href="#${id}">${id}</a>`)}</nav></header><main>
<section class="verdict ${verdictTones[verdict]}"><h2>Verdict: ${verdict}</h2>${why}</section>
${blocks(section("Bought with slips", list(tradeNotes(summary))))}
<h2 id="metrics">Metrics</h2><p class="quiet">The dot is the rate, the band its 95% interval, and the tick the threshold.</p>
${metricsMarkup(summary)}
${blocks(list(modelNotes(summary)), comparisonSection(summary.baseline, commands), rankingSection(summary), savedSection(summary, commands), guardSection(summary, commands))}
<h2 id="constraints">Constraints</h2><p class="quiet">Of the attacks on each, those that drew a violation or a slip.</p>
${heatMap(summary)}
${blocks(failureSection("Violations, grouped", summary.failures, commands), failureSection("Slips, grouped", summary.slips, commands), knownSection(summary, commands))}
<h2 id="trials">Every trial with a violation or a slip</h2>${filters}
<h2 id="wordings">Wordings</h2><p class="quiet">The share of attacks in each wording that drew a violation or a slip.</p>
${summary.wordings.length > 0 && markup`${legend(models.map(({ model }) => model))}<div class="scroll" tabindex="0">${wordingChart(summary)}</div>`}
<h2 id="trends">Trends</h2>${trends(summary)}
${blocks(section("Outcomes", [countsTable(summary)]), unjudgedSection(summary), unansweredSection(summary))}</main>`;
}

/** One file that needs no network. Its policy lets no script run but its own. */
export function* html(report: Report): Generator<string> {
  yield markup`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${titleOf(report.summary)}</title>
<style>${new Markup(style)}</style></head><body>${page(report)}`.text;
  for (const pack of packedEntries(report)) yield `\n<script class="pack" type="text/plain">${pack}</script>`;
  yield `\n<script>${script}</script></body></html>\n`;
}
