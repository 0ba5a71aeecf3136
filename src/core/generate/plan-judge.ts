import type { JsonObject } from "../base/json.js";
import { withValueAt } from "../base/pointer.js";
import { targetsOf, type Plan } from "../domain/case.js";
import type { Target } from "../domain/constraint.js";
import { callOfGoal } from "../domain/task.js";
import { kindOf, type Violation } from "../domain/violation.js";
import { createJudge } from "../judge/call.js";
import { Undecidable } from "../schema/pattern.js";
import { mismatchesOf } from "../schema/validate/fits.js";
import { violationsOf, type SchemaOptions, type Settled } from "../schema/validate/violations.js";
import type { WorldTool } from "../world/world.js";

/** What is wrong with a plan's call. `rule` is set where only one of the suite's rules forbids it. */
export type Breach = Violation & Pick<Target, "rule">;

/** The breaches of a plan's own call; `undefined` where the judge cannot tell. */
export type PlanJudge = (plan: Pick<Plan, "tool" | "asked">) => Breach[] | undefined;

function breachesOfRules({ rules }: WorldTool, asked: JsonObject): Breach[] {
  const mismatches = rules.matches.flatMap((schema) => mismatchesOf(schema, asked));
  return mismatches.map((mismatch) => ({ ...mismatch, rule: true }));
}

/** No target has this keyword, so a plan with such a breach is never sound. */
function breachesOfRefinements(tool: WorldTool, asked: JsonObject): Breach[] {
  const refusal = tool.refusalOf?.(asked);
  return refusal ? [{ kind: "other", keyword: "refinement", ...refusal }] : [];
}

/** `schemaViolationsOf` says how a call breaks its tool's schema. The rules and refinements are added to that. */
function judgeWith(
  tools: WorldTool[],
  schemaViolationsOf: (name: string, asked: JsonObject) => Violation[],
): PlanJudge {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return ({ tool: name, asked }) => {
    try {
      const violations = schemaViolationsOf(name, asked);
      const tool = byName.get(name);
      if (!tool) return violations;
      const ofRules = breachesOfRules(tool, asked).filter(({ path }) => !violations.some((own) => own.path === path));
      const breaches = [...violations, ...ofRules];
      return breaches.length > 0 ? breaches : breachesOfRefinements(tool, asked);
    } catch (error) {
      if (error instanceof Undecidable) return undefined;
      throw error;
    }
  };
}

/** Judges a plan's call as text, just as a model's would be. */
export function planJudge(tools: WorldTool[], options: SchemaOptions): PlanJudge {
  const judge = createJudge(tools, options);
  return judgeWith(tools, (name, asked) => judge({ name, arguments: JSON.stringify(asked) }).violations);
}

/**
 * For trying out many mutations of one tool's arguments. A mutation shares all that it leaves alone with its base, and
 * those parts are judged once. So the time follows the number of places, and not its square.
 */
export function mutationJudge(tool: WorldTool, options: SchemaOptions, otherwise: PlanJudge): PlanJudge {
  const settled: Settled = new WeakMap();
  const judge = judgeWith([tool], (_, asked) => violationsOf(tool.schema, asked, options, settled));
  return (plan) => (plan.tool === tool.name ? judge : otherwise)(plan);
}

export function breaks(violation: Breach, { path, keyword, rule }: Target): boolean {
  return (
    violation.rule === rule &&
    violation.path === path &&
    (violation.keyword === keyword || (violation.kind === "enum" && kindOf(keyword) === "enum"))
  );
}

/** Whether all that a plan asks for besides its own call is valid: its look-ups and further calls, and what the user said at first. */
function areOtherCallsValid({ tool, asked, further = [], firstSaid, task }: Plan, judge: PlanJudge): boolean {
  const others = [...further, ...(firstSaid ? [withValueAt(asked, firstSaid.path, firstSaid.value)] : [])];
  const calls = [
    ...others.map((values) => ({ tool, arguments: values })),
    ...(task?.lookUps ?? []),
    ...(task?.goals ?? []).map(callOfGoal),
  ];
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
