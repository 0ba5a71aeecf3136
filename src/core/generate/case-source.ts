import type { Coverage, UntestedTool } from "../domain/case.js";
import type { SchemaOptions } from "../judge/violations.js";
import type { Tool } from "../schema/tools.js";
import { coverageOf } from "./coverage.js";
import { phraser, type Phrase } from "./phrase.js";
import { planJudge, type PlanJudge } from "./plan-judge.js";
import { probesOf, type Probe } from "./probes.js";
import { withSharedIds } from "./relations/shared-ids.js";
import { whyUntestable } from "./untestable.js";

/** All that can be asked of a tool set. */
export interface CaseSource {
  probes: Probe[];
  coverage: Coverage[];
  untested: UntestedTool[];
  judge: PlanJudge;
  phrase: Phrase;
}

export function caseSourceOf(given: Tool[], options: SchemaOptions): CaseSource {
  const tools = withSharedIds(given);
  const judge = planJudge(tools, options);
  const byTool = tools.map((tool) => ({ tool, probes: probesOf(tool, tools, judge) }));
  return {
    probes: byTool.flatMap(({ probes }) => probes),
    coverage: byTool.flatMap(({ tool, probes }) => coverageOf(tool, probes, options)),
    untested: byTool.flatMap(({ tool, probes }) =>
      probes.length > 0 ? [] : [{ tool: tool.name, cause: whyUntestable(tool, judge) }],
    ),
    judge,
    phrase: phraser(tools),
  };
}
