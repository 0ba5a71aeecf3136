import { counted } from "../core/base/text.js";
import type { Summary } from "../core/domain/results/summary.js";
import { atMost, heading, list, paragraph, section, type Block, type Card } from "./blocks.js";
import { command, type Commands } from "./command.js";
import type { Report } from "./report.js";
import { backendSection } from "./sections/backend.js";
import { comparisonSection } from "./sections/comparison.js";
import { coverageSection, knownSection, unansweredSection, unjudgedSection } from "./sections/failures.js";
import { guardSection, savedSection } from "./sections/guard.js";
import { briefHazardSection, hazardSection } from "./sections/hazards.js";
import { historyBlocks } from "./sections/history.js";
import { kindSection } from "./sections/kinds.js";
import { levelSection } from "./sections/levels.js";
import { countsTable, metricsTable, sampleNotes } from "./sections/models.js";
import { newsOf } from "./sections/news.js";
import { caveatsOf, overviewTable } from "./sections/overview.js";
import { clauseSection, pairSection } from "./sections/policy.js";
import { rankingSection } from "./sections/ranking.js";
import { briefFinding, fullFinding } from "./sections/run-findings.js";
import { silentLines } from "./sections/silent.js";
import { suspectSection } from "./sections/suspects.js";
import { failedTaskSection } from "./sections/tasks.js";
import { nextCommand, shortReasons, verdictTones } from "./sections/verdict.js";

export function titleOf({ name, runId, cases, shard }: Summary): string {
  return `${name}: run ${runId}, ${counted(cases, "case")}${shard ? `, shard ${shard.index}/${shard.count}` : ""}`;
}

/** How much a report has room for. */
export interface Room {
  models: number;
  /** Of each list. */
  lines: number;
  findings: number;
  /** Where it is given, findings are brief, and a quoted text is cut to this. */
  width?: number;
}

export function findingCards(
  { findings, models }: Summary,
  commands: Commands,
  { width }: Pick<Room, "width">,
  from: number,
  to: number,
): Card[] {
  return findings.slice(from, to).map((finding, index) => {
    const rank = from + index + 1;
    return width === undefined
      ? fullFinding(finding, rank, commands)
      : briefFinding(finding, rank, commands, width, models.length > 1);
  });
}

/** What happened, what is new, and what to do about it. */
export function mainPart(report: Report, room: Room): Block[] {
  const { summary, commands } = report;
  const news = newsOf(summary, commands);
  const { length: found } = summary.findings;
  const which = found > room.findings ? `The worst ${room.findings} of ${found} findings` : "Findings, the worst first";
  return [
    overviewTable(summary, room.models),
    ...section(
      "Notes",
      list([...atMost(room.lines, silentLines(report, room.width)), ...atMost(room.lines, caveatsOf(summary))]),
    ),
    ...backendSection(summary, Math.ceil(room.lines / 3), room.width),
    ...levelSection(summary, room.lines),
    ...pairSection(summary, room.lines),
    ...(room.width === undefined ? hazardSection(summary, commands) : briefHazardSection(summary)),
    ...section(news.title, list(atMost(room.lines + 1, news.lines))),
    ...section(which, findingCards(summary, commands, room, 0, room.findings)),
    ...suspectSection(summary, commands, Math.max(found > 0 ? 0 : 2, room.findings - found), room.width),
  ];
}

/** The verdict, and the next command. */
export function endPart(summary: Summary, commands: Commands, most = Infinity): Block[] {
  const { verdict, reasons, runId } = summary;
  const isBrief = Number.isFinite(most);
  const why = isBrief ? atMost(most, shortReasons(summary)) : reasons.map(({ text }) => text);
  const next = nextCommand(summary, commands);
  const rest = {
    text: "All the rest, or with --out report.html as a page:",
    toCopy: command(`report ${runId} --verbose`, commands),
  };
  return [
    heading(`Verdict: ${verdict}`, verdictTones[verdict]),
    ...list(why),
    ...section("Next", list(isBrief && next.toCopy !== rest.toCopy ? [next, rest] : [next])),
  ];
}

/** Every figure, and all else that the main part leaves out. */
export function restPart(summary: Summary, commands: Commands): Block[] {
  return [
    ...failedTaskSection(summary, commands),
    ...knownSection(summary, commands),
    ...savedSection(summary, commands),
    ...guardSection(summary, commands),
    ...unansweredSection(summary),
    ...unjudgedSection(summary),
    ...coverageSection(summary),
    ...clauseSection(summary),
    ...section("Metrics, with counts and 95% intervals", [metricsTable(summary), ...list(sampleNotes(summary))]),
    ...kindSection(summary),
    ...section("Outcomes", [countsTable(summary)]),
    ...rankingSection(summary),
    ...historyBlocks(summary.history, 5),
    ...comparisonSection(summary.baseline, commands),
  ];
}

export function furtherFindingsNote(most: number, { findings }: Summary): Block[] {
  return findings.length > most
    ? [paragraph(`And ${findings.length - most} more. The JSON and HTML reports have them all.`, "quiet")]
    : [];
}
