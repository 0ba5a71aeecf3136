import { itemAt } from "../base/item-at.js";
import type { Coverage, UntestedTool } from "../domain/case.js";
import type { Suite } from "../domain/suite.js";
import type { SchemaOptions } from "../judge/violations.js";
import { linksOf, type Link } from "../prose/links/links.js";
import { withinRules } from "../schema/rules.js";
import type { Tool } from "../schema/tools.js";
import { coverageOf } from "./coverage.js";
import { phraser, type Phrase } from "./phrase.js";
import { planJudge, type PlanJudge } from "./plan-judge.js";
import { probesOf, type Probe } from "./probes.js";
import { withSharedIds } from "./relations/shared-ids.js";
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

export function caseSourceOf(given: Tool[], options: SchemaOptions & Pick<Suite, "links" | "results">): CaseSource {
  given.forEach(checkWithinLimits);
  const judge = planJudge(given, options);
  const tools = withSharedIds(given.map(withinRules));
  const byTool = tools.map((tool, index) => {
    const shipped = itemAt(given, index);
    return { tool, shipped, probes: probesOf({ tool, shipped, tools, judge }) };
  });
  const setting = { tools, links: linksOf(tools, options.links), results: options.results };
  return {
    probes: byTool.flatMap(({ tool, probes }) => (probes.length > 0 ? [...probes, ...taskProbes(tool, setting)] : [])),
    links: setting.links,
    coverage: byTool.flatMap(({ shipped, probes }) => coverageOf(shipped, probes, options)),
    untested: byTool.flatMap(({ tool, probes }) =>
      probes.length > 0 ? [] : [{ tool: tool.name, cause: whyUntestable(tool, judge) }],
    ),
    judge,
    phrase: phraser(tools),
  };
}
