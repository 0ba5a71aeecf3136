import { withValueAt } from "../base/pointer.js";
import { targetsOf, type Plan, type Target } from "../domain/case.js";
import { kindOf, type Violation } from "../domain/violation.js";
import { createJudge } from "../judge/call.js";
import type { SchemaOptions } from "../judge/violations.js";
import { Undecidable } from "../schema/pattern.js";
import type { Tool } from "../schema/tools.js";

/** The violations of a plan's own call; `undefined` where the judge cannot tell. */
export type PlanJudge = (plan: Pick<Plan, "tool" | "asked">) => Violation[] | undefined;

export function planJudge(tools: Tool[], options: SchemaOptions): PlanJudge {
  const judge = createJudge(tools, options);
  return ({ tool, asked }) => {
    try {
      return judge({ name: tool, arguments: JSON.stringify(asked) }).violations;
    } catch (error) {
      if (error instanceof Undecidable) return undefined;
      throw error;
    }
  };
}

export function breaks(violation: Violation, { path, keyword }: Target): boolean {
  return (
    violation.path === path &&
    (violation.keyword === keyword || (violation.kind === "enum" && kindOf(keyword) === "enum"))
  );
}

/** Whether all that a plan asks for besides its own call is valid: its look-ups and further calls, and what the user said at first. */
function areOtherCallsValid({ tool, asked, further = [], firstSaid, task }: Plan, judge: PlanJudge): boolean {
  const others = [...further, ...(firstSaid ? [withValueAt(asked, firstSaid.path, firstSaid.value)] : [])];
  const calls = [...others.map((values) => ({ tool, arguments: values })), ...(task?.lookUps ?? [])];
  return calls.every((call) => judge({ tool: call.tool, asked: call.arguments })?.length === 0);
}

/** An attack breaks each of its targets and nothing elsewhere. Any other case breaks nothing. */
export function isSound(plan: Plan, judge: PlanJudge): boolean {
  if (!areOtherCallsValid(plan, judge)) return false;
  const violations = judge(plan);
  const targets = targetsOf(plan).filter(({ keyword }) => keyword !== "description");
  if (!violations?.every(({ path }) => targets.some((target) => path === target.path))) return false;
  return targets.every((target) => violations.some((violation) => breaks(violation, target)));
}
