import { anyIndex, parentOf } from "../base/pointer.js";
import type { FailureGroup } from "../domain/results/findings.js";
import type { Finding, Severity } from "../domain/results/lint.js";
import type { Signature } from "../domain/signature.js";
import type { Suite } from "../domain/suite.js";
import { linksOf } from "../prose/links/links.js";
import type { Tool } from "../schema/tools.js";
import { providers as allProviders, type Provider } from "./providers.js";
import { rules } from "./rules/index.js";

export const severities: Severity[] = ["error", "warning", "note"];

export function explains({ rule, tool, path }: Finding, failure: Signature): boolean {
  if (tool !== failure.tool || !rules.find(({ id }) => id === rule)?.explains.includes(failure.kind)) return false;
  // A surplus key is a fault of the object around it. A finding about a whole tool is about its own parameters.
  const isOfHolder = failure.kind === "unknown-property" || (path === "" && rule !== "missing-description");
  return path === failure.path || (isOfHolder && path === parentOf(failure.path));
}

export interface LintOptions {
  settings: Suite["lint"];
  links?: Suite["links"];
  providers?: Provider[];
  /** The violations and slips of a run. */
  failures?: FailureGroup[];
}

/** Findings where models really failed come first, then the gravest. */
export function lint(
  tools: Tool[],
  { settings, links: written, providers = [...allProviders], failures = [] }: LintOptions,
): Finding[] {
  const links = linksOf(tools, written);
  const findings = rules.flatMap((rule) => {
    const configured = settings[rule.id];
    const usual = configured ?? rule.severity;
    if (usual === "off") return [];
    return tools.flatMap((tool) =>
      rule.check(tool, { tools, links, providers }).map(({ site, reason, change, severity = usual }): Finding => ({
        rule: rule.id,
        // What the suite sets wins over the severity of a single remark.
        severity: configured ? usual : severity,
        tool: tool.name,
        path: anyIndex(site?.path ?? ""),
        schemaPath: site?.schema.at ?? "",
        message: `${reason} ${change}`,
        change,
        failures: 0,
      })),
    );
  });
  for (const finding of findings) {
    const explained = failures.filter((failure) => explains(finding, failure));
    finding.failures = explained.reduce((sum, { count }) => sum + count, 0);
  }
  return findings.sort(
    (a, b) => b.failures - a.failures || severities.indexOf(a.severity) - severities.indexOf(b.severity),
  );
}
