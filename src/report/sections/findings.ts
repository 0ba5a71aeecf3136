import { groupBy } from "../../core/base/group-by.js";
import { counted } from "../../core/base/text.js";
import type { LintFinding } from "../../core/domain/results/lint.js";
import { rungs, type Rung } from "../../core/lint/ladder.js";
import { severities } from "../../core/lint/lint.js";
import { atMost, heading, list, paragraph, section, type Block } from "../blocks.js";
import { placeOf } from "../text.js";

const tones = { error: "bad", warning: "doubt", note: "quiet" } as const;

interface LintResult {
  findings: LintFinding[];
  ladder: { tool: string; rung: Rung }[];
  /** For each provider that the user named. */
  notChecked: { provider: string; what: string }[];
}

/** A long list is cut to a few findings of each rule, so that it can still be read on a screen or two. */
export function findingBlocks({ findings, ladder, notChecked }: LintResult, all: boolean): Block[] {
  const failed = findings.filter(({ failures }) => failures > 0);
  const byRule = groupBy(
    findings.filter(({ failures }) => failures === 0),
    ({ rule, severity }) => `${severity} ${rule}`,
  );
  const isCut = !all && findings.length > 30;
  const ruleBlocks = byRule.flatMap((own): Block[] => {
    const { rule, severity } = own[0];
    const isAskedFor = notChecked.length > 0 && rule.startsWith("provider-") && severity !== "note";
    const shown = isCut && !isAskedFor ? own.slice(0, { error: 10, warning: 2, note: 1 }[severity]) : own;
    const count = shown.length < own.length ? `${shown.length} of ${own.length} shown` : own.length;
    return [
      heading(`${severity}: ${rule} (${count})`, tones[severity]),
      ...list(shown.map((finding) => `${placeOf(finding)}: ${finding.message}`)),
    ];
  });
  const steps = rungs.flatMap((rung) => {
    const tools = ladder.filter((placed) => placed.rung === rung).map(({ tool }) => tool);
    return tools.length ? [`${rung} (${tools.length}): ${atMost(all ? Infinity : 3, tools).join(", ")}`] : [];
  });
  const counts = severities.map((severity) =>
    counted(findings.filter((finding) => finding.severity === severity).length, severity),
  );
  const proven = failed.map(
    (finding) => `${counted(finding.failures, "trial")}, ${placeOf(finding)}: ${finding.message} (${finding.rule})`,
  );
  return [
    ...section("Where models really failed", list(atMost(all ? Infinity : 15, proven))),
    ...ruleBlocks,
    ...section("Reach, from the widest to the narrowest", list(steps)),
    ...section(
      "Not checked, and no request was sent",
      list(notChecked.map(({ provider, what }) => `${provider}: ${what}.`)),
    ),
    heading(`${counts.join(", ")} in ${counted(ladder.length, "tool")}`),
    ...(isCut ? [paragraph("--all shows every finding.", "quiet")] : []),
  ];
}
