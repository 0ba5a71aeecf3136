import { itemAt } from "../base/item-at.js";
import type { Coverage, UntestedTool } from "../domain/constraint.js";
import type { Suite } from "../domain/suite.js";
import { compareNames, inFixedOrder } from "../schema/fixed-order.js";
import { withinRules } from "../schema/rules.js";
import type { Tool } from "../schema/tools.js";
import type { SchemaOptions } from "../schema/validate/violations.js";
import { linkFinder, type Link } from "../world/draft/links/links.js";
import { coverageOf, untriedCoverageOf } from "./coverage.js";
import { hardStrategies } from "./hard/index.js";
import { phraser, type Phrase } from "./phrase.js";
import { planJudge, type PlanJudge } from "./plan-judge.js";
import { hardProbes, isTestable, triedProbes, type Probe } from "./probes.js";
import { reachOf, type RunSize } from "./reach.js";
import { withSharedIds } from "./relations/shared-ids.js";
import { taskStrategies } from "./tasks/index.js";
import { taskProbes } from "./tasks/probes.js";
import { whyUntestable } from "./untestable.js";
import { checkWithinLimits } from "./within-limits.js";

/** All that can be asked of a tool set. */
export interface CaseSource {
  probes: Probe[];
  links: Link[];
  coverage: Coverage[];
  untested: UntestedTool[];
  judge: PlanJudge;
  phrase: Phrase;
}

/** Cases are made from this copy. The model is sent `parameters`, which stay as they were written. */
function withFixedOrder(tool: Tool): Tool {
  const { schema, rules } = tool;
  return {
    ...tool,
    schema: inFixedOrder(schema),
    rules: rules && { ...rules, matches: rules.matches.map(inFixedOrder) },
  };
}

/**
 * The same tools give the same source, in whatever order they and their keys are written. Given the `size` of a run, it
 * leaves out what such a run cannot reach.
 */
export function caseSourceOf(
  written: Tool[],
  options: SchemaOptions & Pick<Suite, "links" | "results">,
  size?: RunSize,
): CaseSource {
  written.forEach(checkWithinLimits);
  const given = written.map(withFixedOrder).sort((a, b) => compareNames(a.name, b.name));
  const judge = planJudge(given, options);
  const tools = withSharedIds(given.map(withinRules));
  const settings = tools.map((tool, index) => ({ tool, shipped: itemAt(given, index), tools, judge, options }));
  const testable = new Set(settings.filter(isTestable).map(({ tool }) => tool));
  const { tried, gather } = reachOf([...testable], size);
  const forTasks = { tools, linksOf: linkFinder(tools, options.links), results: options.results };
  const byTool = settings.map((setting) => ({
    ...setting,
    probes: tried.has(setting.tool) ? triedProbes(setting) : [],
  }));

  // What is reported follows the author's order of tools.
  const position = new Map(written.map(({ name }, index) => [name, index]));
  const asWritten = byTool.toSorted((a, b) => Number(position.get(a.tool.name)) - Number(position.get(b.tool.name)));
  return {
    probes: [
      ...byTool.flatMap(({ probes }) => probes),
      ...hardStrategies.flatMap((strategy) => gather((tool) => hardProbes(strategy, tool, tools))),
      ...taskStrategies.flatMap((strategy) => gather((tool) => taskProbes(strategy, tool, forTasks))),
    ],
    links: asWritten.flatMap(({ tool }) => forTasks.linksOf(tool)),
    coverage: asWritten.flatMap(({ tool, shipped, probes }) =>
      testable.has(tool) && !tried.has(tool)
        ? untriedCoverageOf(shipped, options)
        : coverageOf(shipped, probes, options),
    ),
    untested: asWritten.flatMap(({ tool }) =>
      testable.has(tool) ? [] : [{ tool: tool.name, cause: whyUntestable(tool, judge) }],
    ),
    judge,
    phrase: phraser(tools),
  };
}
