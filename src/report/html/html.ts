import { counted } from "../../core/base/text.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { atMost, list, paragraph, section } from "../blocks.js";
import { findingCards, titleOf } from "../outline.js";
import type { Report } from "../report.js";
import { backendSection } from "../sections/backend.js";
import { flipSection, pairedSection } from "../sections/comparison.js";
import { knownSection, unansweredSection, unjudgedSection } from "../sections/failures.js";
import { guardSection, savedSection } from "../sections/guard.js";
import { hazardCards } from "../sections/hazards.js";
import { kindSection } from "../sections/kinds.js";
import { countsTable, sampleNotes } from "../sections/models.js";
import { newsOf } from "../sections/news.js";
import { caveatsOf, overviewTable } from "../sections/overview.js";
import { rankingSection } from "../sections/ranking.js";
import { silentLines } from "../sections/silent.js";
import { suspectCard, suspectsByFact, suspectsMean } from "../sections/suspects.js";
import { nextCommand, shortReasons, verdictTones } from "../sections/verdict.js";
import { dateOf } from "../text.js";
import { chapter, chapterOf, documentOf, explorerChapter, selectOf, type Chapter } from "./document.js";
import { entriesOf, mostFaultless, sharedOf } from "./entries.js";
import { levelsChapter } from "./levels.js";
import { blocks, cardsMarkup, markup, type Markup } from "./markup.js";
import { parametersChapter } from "./parameters.js";
import { rulesChapter } from "./rules.js";
import { heatMap, metricsMarkup } from "./tables.js";
import { trends } from "./trends.js";
import { wordingsChapter } from "./wordings.js";

const bases =
  "passRate is a share of calls. The others are shares of trials, and a trial may have many calls or none. A clean trial has no violation and no slip, and made the call that was asked for.";

/** What happened, and what is new. */
function firstScreen(report: Report): Markup {
  const { summary, commands } = report;
  const { verdict, reasons } = summary;
  const news = newsOf(summary, commands);
  // A regression stands among the news, with its rates.
  const rest = {
    ...summary,
    reasons: reasons.filter((reason) => reason.kind !== "baseline" || reason.verdict !== "fail"),
  };
  const why = shortReasons(rest);
  const notes = [...silentLines(report), ...caveatsOf(summary), nextCommand(summary, commands)];
  return markup`<section class="verdict ${verdictTones[verdict]}"><h2>Verdict: ${verdict}</h2>
${reasons.length === 0 && markup`<p>Every threshold holds.</p>`}
${news.lines.length > 0 && markup`<h3>${news.title}</h3>${blocks(list(atMost(12, news.lines)))}`}
${why.length > 0 && markup`<h3>Reasons</h3>${blocks(list(why))}`}</section>
${blocks([overviewTable(summary), paragraph(bases, "quiet")], list(notes))}`;
}

function findingsChapter({ summary, commands }: Report): Chapter[] {
  const cards = findingCards(summary, commands, {}, 0, Infinity);
  const explanation =
    cards.length > 0 ? "Faults are joined by cause, and ranked by harm, then by count." : "There are none.";
  return chapter("findings", "Findings", explanation, cardsMarkup(cards));
}

function suspectsChapter({ summary, commands }: Report): Chapter[] {
  const cards = suspectsByFact(summary).map((own, index) => {
    const card = suspectCard(own, commands);
    card.fields.push(["trials", { text: "list them", trials: { suspect: `${index + 1}` } }]);
    return card;
  });
  return cards.length > 0 ? chapter("suspects", "Suspects", suspectsMean, cardsMarkup(cards)) : [];
}

function hazardsChapter({ summary, commands }: Report): Chapter[] {
  const cards = hazardCards(summary, commands);
  const explanation =
    "Harm that a tool's design invites, and no fault of a model. Each was played with and without its remedy.";
  return cards.length > 0 ? chapter("hazards", "Hazards", explanation, cardsMarkup(cards)) : [];
}

function trialsChapter({ baseline }: Summary): Chapter[] {
  const changes = {
    worse: "new",
    invalid: "newly invalid",
    slips: "new slips",
    controls: "newly missed",
    better: "better",
  };
  const explanation = `The page has every trial with a fault, a suspect or a flip, and up to ${mostFaultless.toLocaleString("en")} other attacks, twins and unjudged trials.`;
  return explorerChapter("Trials", explanation, [
    ["model", "tool", "fault"].map((id) => selectOf(id)),
    selectOf("kind", "kind of case"),
    baseline !== null && selectOf("since", "since the baseline", changes),
    selectOf("clean", "without a fault", { yes: "listed" }, "left out"),
  ]);
}

function chaptersOf(report: Report): Chapter[] {
  const { summary, commands } = report;
  const [metrics, notes] = [metricsMarkup(summary), blocks(list(sampleNotes(summary)))];
  return [
    ...findingsChapter(report),
    ...parametersChapter(summary),
    ...chapterOf("backend", backendSection(summary, Infinity)),
    ...suspectsChapter(report),
    ...hazardsChapter(report),
    ...chapterOf("baseline", pairedSection(summary.baseline)),
    ...chapterOf("flips", flipSection(summary.baseline, commands), "flipped cases"),
    ...chapterOf("saved", savedSection(summary, commands)),
    ...chapterOf("guard", guardSection(summary, commands)),
    ...chapterOf("known", knownSection(summary, commands)),
    ...trialsChapter(summary),
    ...chapterOf("ranking", rankingSection(summary)),
    ...chapter("metrics", "Metrics", "The dot is the rate, the band its 95% interval, and the tick the threshold.", [
      metrics,
      notes,
    ]),
    ...chapterOf("kinds", kindSection(summary)),
    ...levelsChapter(summary),
    ...rulesChapter(summary),
    ...chapter(
      "constraints",
      "Constraints",
      "Of the attacks on each, those that drew a violation or a slip.",
      heatMap(summary),
    ),
    ...wordingsChapter(summary),
    ...chapter(
      "trends",
      "Trends",
      "Each point is one run of this suite, and leads to its trials. A metric that never moved has no chart.",
      trends(summary),
    ),
    ...chapterOf("outcomes", [
      ...section("Outcomes", [countsTable(summary)]),
      ...unjudgedSection(summary),
      ...unansweredSection(summary),
    ]),
  ];
}

export function html(report: Report): Generator<string> {
  const { name, runId, startedAt, cases, shard } = report.summary;
  return documentOf({
    title: titleOf(report.summary),
    heading: name,
    byline: `miscall run ${runId} · ${dateOf(startedAt)} UTC · ${counted(cases, "case")}${shard ? ` · shard ${shard.index}/${shard.count}` : ""}`,
    firstScreen: firstScreen(report),
    chapters: chaptersOf(report),
    shared: sharedOf(report),
    entries: entriesOf(report),
  });
}
