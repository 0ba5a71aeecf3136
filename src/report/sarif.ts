import type { LintFinding } from "../core/domain/results/lint.js";
import { rules } from "../core/lint/rules/index.js";
import { placeOf } from "./text.js";

export type PlacedFinding = LintFinding & { file: string; line: number | null };

/** SARIF 2.1.0, as code scanning takes it. */
export function sarif(findings: PlacedFinding[]): object {
  const driver = {
    name: "miscall",
    rules: rules.map(({ id, summary }) => ({ id, shortDescription: { text: summary } })),
  };
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    level: finding.severity,
    // In SARIF's text, square brackets make a link and braces a placeholder.
    message: { text: `${placeOf(finding)}: ${finding.message}`.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: finding.file.split(/[/\\]/).map(encodeURIComponent).join("/") },
          region: { startLine: finding.line ?? 1 },
        },
      },
    ],
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, results }],
  };
}
