import { counted } from "../core/base/text.js";
import type { Summary } from "../core/domain/results/summary.js";
import type { Verdict } from "../core/domain/run.js";
import { heading, list, section, type Block, type Tone } from "./blocks.js";
import type { Commands } from "./command.js";
import { comparisonSection } from "./sections/comparison.js";
import {
  coverageSection,
  failureSection,
  knownSection,
  unansweredSection,
  unjudgedSection,
} from "./sections/failures.js";
import { guardSection, savedSection } from "./sections/guard.js";
import { historyBlocks } from "./sections/history.js";
import { kindSection } from "./sections/kinds.js";
import { countsTable, metricsTable, modelNotes } from "./sections/models.js";
import { rankingSection, tradeNotes } from "./sections/ranking.js";
import { failedTaskSection } from "./sections/tasks.js";

export const verdictTones: Record<Verdict, Tone> = { pass: "good", fail: "bad", inconclusive: "doubt" };

export function titleOf({ name, runId, cases, shard }: Summary): string {
  return `${name}: run ${runId}, ${counted(cases, "case")}${shard ? `, shard ${shard.index}/${shard.count}` : ""}`;
}

/** What a report of a run says, in parts. A terminal ends with the verdict, and a page starts with it. */
export function outlineOf(
  summary: Summary,
  commands: Commands,
): Record<"title" | "verdict" | "numbers" | "details", Block[]> {
  return {
    title: [heading(titleOf(summary))],
    verdict: [
      heading(`Verdict: ${summary.verdict}`, verdictTones[summary.verdict]),
      ...list(summary.reasons.map(({ text }) => text)),
    ],
    numbers: [
      ...section("Metrics, with counts and 95% intervals", [
        metricsTable(summary),
        ...list([...tradeNotes(summary), ...modelNotes(summary)]),
      ]),
      ...kindSection(summary),
      ...section("Outcomes", [countsTable(summary)]),
      ...rankingSection(summary),
      ...historyBlocks(summary.history, 5),
      ...comparisonSection(summary.baseline, commands),
    ],
    details: [
      ...failureSection("Violations", summary.failures, commands),
      ...failureSection("Slips: wrong in ways that the schema cannot see", summary.slips, commands),
      ...failedTaskSection(summary, commands),
      ...knownSection(summary, commands),
      ...savedSection(summary, commands),
      ...guardSection(summary, commands),
      ...unansweredSection(summary),
      ...unjudgedSection(summary),
      ...coverageSection(summary),
    ],
  };
}
