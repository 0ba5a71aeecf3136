import { createHash } from "node:crypto";
import script from "#page-script";
import { counted } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section, type Block } from "../blocks.js";
import { findingCards, titleOf } from "../outline.js";
import type { Report } from "../report.js";
import { comparisonSection } from "../sections/comparison.js";
import { knownSection, unansweredSection, unjudgedSection } from "../sections/failures.js";
import { guardSection, savedSection } from "../sections/guard.js";
import { hazardSection } from "../sections/hazards.js";
import { kindSection } from "../sections/kinds.js";
import { levelSection } from "../sections/levels.js";
import { countsTable, sampleNotes } from "../sections/models.js";
import { newsOf } from "../sections/news.js";
import { caveatsOf, overviewTable } from "../sections/overview.js";
import { clauseSection, pairSection } from "../sections/policy.js";
import { cleanMeans, rankingSection } from "../sections/ranking.js";
import { suspectSection } from "../sections/suspects.js";
import { nextCommand, shortReasons, verdictTones } from "../sections/verdict.js";
import { dateOf } from "../text.js";
import { legend, wordingChart } from "./charts.js";
import { mostFaultless, packedEntries, packedShared } from "./entries.js";
import { blockMarkup, cardMarkup, markup, Markup } from "./markup.js";
import { style } from "./style.js";
import { heatMap, metricsMarkup } from "./tables.js";
import { trends } from "./trends.js";

const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;

const blocks = (...parts: Block[][]): Markup[] => parts.flat().map(blockMarkup);

const chapters = ["findings", "trials", "metrics", "constraints", "wordings", "trends"] as const;

function chapter(id: (typeof chapters)[number], title: string, explanation: string): Markup {
  return markup`<h2 id="${id}" tabindex="-1">${title}</h2><p class="quiet">${explanation}</p>`;
}

/** What happened, and what is new. */
function firstScreen({ summary, commands }: Report): Markup {
  const { verdict, reasons } = summary;
  const news = newsOf(summary, commands);
  // A regression stands among the news, with its rates.
  const rest = {
    ...summary,
    reasons: reasons.filter((reason) => reason.kind !== "baseline" || reason.verdict !== "fail"),
  };
  const why = shortReasons(rest);
  return markup`<section class="verdict ${verdictTones[verdict]}"><h2>Verdict: ${verdict}</h2>
${reasons.length === 0 && markup`<p>Every threshold holds.</p>`}
${news.lines.length > 0 && markup`<h3>${news.title}</h3>${blocks(list(atMost(12, news.lines)))}`}
${why.length > 0 && markup`<h3>Reasons</h3>${blocks(list(why))}`}</section>
${blocks([overviewTable(summary), paragraph(cleanMeans, "quiet")], list([...caveatsOf(summary), nextCommand(summary, commands)]))}`;
}

function findings({ summary, commands }: Report): Markup {
  const cards = findingCards(summary, commands, {}, 0, Infinity);
  return markup`${chapter("findings", "Findings", cards.length > 0 ? "Faults are joined by cause, and ranked by harm, then by count." : "There are none.")}
${cards.map((card, index) => card.type === "card" && cardMarkup(card, index < 3))}`;
}

function trials({ baseline }: Summary): Markup {
  const select = (id: string, label: string, options?: Markup[]): Markup =>
    markup`<label>${label}<select id="${id}"><option value="">all</option>${options}</select></label>`;
  const changes = {
    worse: "new",
    invalid: "newly invalid",
    slips: "new slips",
    controls: "newly missed",
    better: "better",
  };
  const sinceOptions = Object.entries(changes).map(
    ([value, label]) => markup`<option value="${value}">${label}</option>`,
  );
  const explanation = `Every trial with a fault is listed. A search also finds the flipped ones, and up to ${mostFaultless.toLocaleString("en")} other attacks and unjudged trials.`;
  return markup`${chapter("trials", "Trials", explanation)}<div class="filters">
${["model", "tool", "fault"].map((id) => select(id, id))}${baseline !== null && select("since", "since the baseline", sinceOptions)}
<button id="clear">Clear</button><label>search<input id="search" type="search"></label></div><p id="scope"></p>
<p id="count" class="quiet" role="status"></p><div id="entries" aria-busy="true"></div><button id="more" hidden>Show more</button>`;
}

function page(report: Report): Markup {
  const { summary, commands } = report;
  const { name, runId, startedAt, cases, shard, models } = summary;
  return markup`<header><h1>${name}</h1>
<p class="quiet">miscall run ${runId} · ${dateOf(startedAt)} UTC · ${counted(cases, "case")}${shard ? ` · shard ${shard.index}/${shard.count}` : ""}</p>
<nav>${chapters.map((id) => markup`<a href="#${id}">${id}</a>`)}</nav></header><main>
${firstScreen(report)}${findings(report)}
${blocks(suspectSection(summary, commands), comparisonSection(summary.baseline, commands), savedSection(summary, commands), guardSection(summary, commands), knownSection(summary, commands))}
${trials(summary)}
${chapter("metrics", "Metrics", "The dot is the rate, the band its 95% interval, and the tick the threshold.")}
${metricsMarkup(summary)}${blocks(list(sampleNotes(summary)), kindSection(summary), levelSection(summary), hazardSection(summary, commands), pairSection(summary, Infinity), clauseSection(summary), rankingSection(summary))}
${chapter("constraints", "Constraints", "Of the attacks on each, those that drew a violation or a slip.")}${heatMap(summary)}
${chapter("wordings", "Wordings", "The share of attacks in each wording that drew a violation or a slip.")}
${summary.wordings.length > 0 && markup`${legend(models.map(({ model }) => model))}<div class="scroll" tabindex="0">${wordingChart(summary)}</div>`}
${chapter("trends", "Trends", "Each point is one run of this suite, and leads to its trials. A metric that never moved has no chart.")}${trends(summary)}
${blocks(section("Outcomes", [countsTable(summary)]), unjudgedSection(summary), unansweredSection(summary))}</main>`;
}

/** One file that needs no network. Its policy lets no script run but its own. */
export function* html(report: Report): Generator<string> {
  yield markup`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${policy}"><title>${titleOf(report.summary)}</title>
<style>${new Markup(style)}</style></head><body>${page(report)}`.text;
  yield `\n<script id="shared" type="text/plain">${packedShared(report)}</script>`;
  for (const pack of packedEntries(report)) yield `\n<script class="pack" type="text/plain">${pack}</script>`;
  yield `\n<script>${script}</script></body></html>\n`;
}
