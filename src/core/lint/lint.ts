import { indexBy } from "../base/index-by.js";
import { memoized } from "../base/memoized.js";
import { anyIndex, parentOf } from "../base/pointer.js";
import type { Signature } from "../domain/finding.js";
import type { FailureGroup } from "../domain/results/findings.js";
import type { LintFinding, Severity } from "../domain/results/lint.js";
import type { Suite } from "../domain/suite.js";
import type { Tool } from "../schema/tools.js";
import { linkFinder } from "../world/draft/links/links.js";
import { providers as allProviders, type Provider } from "./providers/providers.js";
import { rules } from "./rules/index.js";

export const severities: Severity[] = ["error", "warning", "note"];

export function explains({ rule, tool, path }: LintFinding, failure: Signature): boolean {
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

/** Returns the function that checks one of the tools. Its findings come in the order of the rules. */
function linter(tools: Tool[], { settings, links, providers }: LintOptions): (tool: Tool) => LintFinding[] {
  const context = {
    tools,
    linksOf: linkFinder(tools, links),
    providers: providers ?? [...allProviders],
    areProvidersNamed: providers !== undefined,
  };
  return (tool) =>
    rules.flatMap((rule) => {
      const configured = settings[rule.id];
      const usual = configured ?? rule.severity;
      if (usual === "off") return [];
      return rule.check(tool, context).map(({ site, reason, change, severity = usual }): LintFinding => ({
        rule: rule.id,
        // What the suite sets wins over the severity of a single remark.
        severity: configured ? usual : severity,
        tool: tool.name,
        path: anyIndex(site?.path ?? ""),
        schemaPath: site?.schema.at ?? "",
        message: `${reason} ${change}`,
        change,
        failures: 0,
      }));
    });
}

const ruleRanks = new Map(rules.map(({ id }, index) => [id, index]));

function byGravity(a: LintFinding, b: LintFinding): number {
  return (
    b.failures - a.failures ||
    severities.indexOf(a.severity) - severities.indexOf(b.severity) ||
    Number(ruleRanks.get(a.rule)) - Number(ruleRanks.get(b.rule))
  );
}

/** Findings where models really failed come first, then the gravest. */
export function lint(tools: Tool[], options: LintOptions): LintFinding[] {
  const findings = tools.flatMap(linter(tools, options));
  const failuresOf = indexBy(options.failures ?? [], ({ tool }) => [tool]);
  for (const finding of findings) {
    const explained = failuresOf(finding.tool).filter((failure) => explains(finding, failure));
    finding.failures = explained.reduce((sum, { count }) => sum + count, 0);
  }
  return findings.sort(byGravity);
}

/** Returns the function that gives the findings which can explain a failure. Only the tools that fail are checked. */
export function explainer(tools: Tool[], options: LintOptions): (failure: Signature) => LintFinding[] {
  const findingsOf = memoized(linter(tools, options));
  const named = indexBy(tools, ({ name }) => [name]);
  return (failure) =>
    named(failure.tool)
      .flatMap(findingsOf)
      .filter((finding) => explains(finding, failure))
      .sort(byGravity);
}
