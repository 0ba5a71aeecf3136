import { counted, oneLine } from "../../core/base/text.js";
import type { FullAudit } from "../../core/domain/results/transcript.js";
import { list, type Card } from "../blocks.js";
import { chapter, chapterOf, documentOf, explorerChapter, selectOf, type Chapter } from "../html/document.js";
import { blocks, cardsMarkup, cellMarkup, folded, markup, type Markup } from "../html/markup.js";
import type { Shared } from "../html/page/data.js";
import { suspectsMean } from "../sections/suspects.js";
import { verdictTones } from "../sections/verdict.js";
import { dateOf } from "../text.js";
import {
  causesOf,
  errorCards,
  errorLines,
  findingCards,
  suspectCards,
  titleOfCause,
  titleOfError,
  titleOfSuspect,
} from "./cards.js";
import { auditEntries, openerOf } from "./entries.js";
import {
  auditTitleOf,
  chainSection,
  limitsOf,
  ratesSection,
  savingNote,
  unservedLines,
  verdictLine,
} from "./outline.js";
import { worstTool } from "./tools.js";

const mostRows = 200;

function firstScreen(audit: FullAudit): Markup {
  const [worst, errors, limits] = [worstTool(audit), errorLines(audit).slice(0, 3), limitsOf(audit)];
  return markup`<section class="verdict ${verdictTones[audit.verdict]}"><h2>${verdictLine(audit)}</h2>
${worst && markup`<h3>The worst tool</h3><p class="lead">${cellMarkup(worst.name, true)}</p>${blocks(list(worst.why))}`}
${errors.length > 0 && markup`<h3>The commonest errors</h3>${blocks(list(errors))}`}
${limits.length > 0 && markup`<h3>What the audit does not vouch for</h3>${blocks(list(limits))}`}</section>`;
}

/** So many cards are listed. The others are folded. */
const mostListed = 15;

function cardChapter(title: string, explanation: string, cards: Card[], open: number): Chapter[] {
  const [first, rest] = [cards.slice(0, mostListed), cards.slice(mostListed)];
  const body = [cardsMarkup(first, open), rest.length > 0 && folded(`the other ${rest.length}`, cardsMarkup(rest, 0))];
  return cards.length > 0 ? chapter(title.toLowerCase(), title, explanation, body) : [];
}

function unservedChapter(audit: FullAudit): Chapter[] {
  const lines = unservedLines(audit, { lines: mostRows, examples: 5 });
  const body = folded(counted(audit.unserved.length, "request"), blocks(list(lines)));
  const explanation = "They got no call, or a hand-over. They are no findings, and may show which tool is missing.";
  return lines.length > 0 ? chapter("unserved", "Unserved requests", explanation, body) : [];
}

function chaptersOf(audit: FullAudit): Chapter[] {
  const open = openerOf(audit);
  return [
    ...cardChapter("Findings", `Those of tools that act come first. ${savingNote}`, findingCards(audit, open), 3),
    ...cardChapter("Suspects", suspectsMean, suspectCards(audit, open), 1),
    ...cardChapter(
      "Errors",
      "What the tools returned, the commonest first. These are leads, and no findings.",
      errorCards(audit, open),
      1,
    ),
    ...explorerChapter(
      "Conversations",
      "Those with a finding, and some twenty for each error. Long texts are cut. Of a very large log, only the turns that matter are kept, for 10,000 findings at most.",
      ["model", "tool", "fault"].map((id) => selectOf(id)),
    ),
    ...chapterOf("rates", ratesSection(audit, mostRows)),
    ...chapterOf("chains", chainSection(audit, mostRows)),
    ...unservedChapter(audit),
  ];
}

function sharedOf(audit: FullAudit): Shared {
  return {
    noun: "conversation",
    scopes: {
      finding: causesOf(audit).map(titleOfCause),
      suspect: audit.suspects.map(titleOfSuspect),
      error: audit.errors.map(titleOfError),
    },
    system: [],
    commands: [],
    servedBy: audit.models.map(({ model }) => [oneLine(model), oneLine(model)]),
  };
}

export function auditHtml(audit: FullAudit): Generator<string> {
  const { auditId, startedAt, files, calls, conversations } = audit;
  return documentOf({
    title: auditTitleOf(audit),
    heading: `Audit of ${counted(calls, "call")} in ${counted(conversations, "conversation")}`,
    byline: `miscall audit ${auditId} · ${dateOf(startedAt)} UTC · ${files.length === 1 ? files.join() : counted(files.length, "file")}`,
    firstScreen: firstScreen(audit),
    chapters: chaptersOf(audit),
    shared: sharedOf(audit),
    entries: auditEntries(audit),
  });
}
