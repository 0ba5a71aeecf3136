import fc from "fast-check";
import type { Json } from "../../core/base/json.js";
import { anyIndex, child, isWithin, parentOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import { targetsOf, type Case, type Plan, type Wording } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/signature.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { isSound } from "../../core/generate/plan-judge.js";
import { argumentsThrough } from "../../core/generate/values.js";
import { caseId } from "../../core/generate/wording.js";
import { sitesOf } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";

export interface Simplifier {
  source: CaseSource;
  tools: Tool[];
  /** The plainest wording. */
  plain: Wording;
  wordings: Wording[];
}

/** A case one step simpler, or nothing where this step does not apply. */
export type Step = (testCase: Case) => Case | undefined;

function planOf({ tool, strategy, asked, target, also, notes, receipt }: Case): Plan {
  return { tool: tool ?? "", strategy, asked: asked ?? {}, target, also, notes, receipt };
}

function membersOf(value: Json, path: string): string[] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return entries.flatMap(([key, inner]) => [child(path, key), ...membersOf(inner, child(path, key))]);
}

/** The ways to make a failing case simpler, the boldest first. Each keeps the part that the failure is about. */
export function stepsFor(found: Case, failure: Signature, { source, tools, plain, wordings }: Simplifier): Step[] {
  const { judge, phrase } = source;
  const concerns = (path: string): boolean =>
    isWithin(failure.path, anyIndex(path)) || (failure.path !== "" && isWithin(anyIndex(path), failure.path));

  function withPlan(
    testCase: Case,
    plan: Plan,
    wording = wordings.find(({ name }) => name === testCase.wording) ?? plain,
  ): Case | undefined {
    const next = isSound(plan, judge) ? phrase(plan, !plan.target && wording.attacksOnly ? plain : wording) : undefined;
    return next && offering(next, testCase.offered);
  }

  function offering(testCase: Case, offered: string[] | undefined): Case {
    return { ...testCase, offered, id: caseId([testCase.messages, offered ?? null]) };
  }

  /** Takes an attack out: drops its value, or else puts a valid one in its place. */
  function withoutAttack(plan: Plan, path: string): Plan {
    const targets = targetsOf(plan);
    const strategies = plan.strategy.split("+").filter((_, index) => targets[index]?.path !== path);
    const [target = null, ...also] = targets.filter((other) => other.path !== path);
    const notes = Object.fromEntries(Object.entries(plan.notes ?? {}).filter(([at]) => at !== path));
    const rest = {
      ...plan,
      strategy: strategies.join("+") || "control",
      target,
      also: also.length ? also : undefined,
      notes: Object.keys(notes).length ? notes : undefined,
    };
    const sites = tools
      .filter(({ name }) => name === plan.tool)
      .flatMap(({ schema }) => sitesOf(schema))
      .filter((site) => site.path === path);
    const valid = sites
      .flatMap((site) => [argumentsThrough(site, plan.tool) ?? []].flat())
      .flatMap((bases) => fc.sample(bases, { seed: 1, numRuns: 3 }));
    const choices = [undefined, ...valid.map((base) => valueAt(base, path))].map((value) => ({
      ...rest,
      asked: withValueAt(plan.asked, path, value),
    }));
    return choices.find((choice) => isSound(choice, judge)) ?? plan;
  }

  function without(plan: Plan, path: string): Plan {
    const holder = valueAt(plan.asked, parentOf(path));
    // Only a list's last item can go, since the paths of later ones would shift.
    const isMovable =
      !Array.isArray(holder) || (holder.length > 1 && path === child(parentOf(path), holder.length - 1));
    const isAimedAt = targetsOf(plan).some((target) => isWithin(target.path, path));
    if (
      valueAt(plan.asked, path) === undefined ||
      !isMovable ||
      isAimedAt ||
      (concerns(path) && !Array.isArray(holder))
    )
      return plan;
    const next = { ...plan, asked: withValueAt(plan.asked, path, undefined) };
    return isSound(next, judge) ? next : plan;
  }

  const otherAttacks = targetsOf(found)
    .map(({ path }) => path)
    .filter((path) => path !== "" && !concerns(path));
  const members = membersOf(found.asked, "");
  const fewerAttacks =
    (paths: string[]): Step =>
    (testCase) =>
      withPlan(testCase, paths.reduce(withoutAttack, planOf(testCase)));
  const fewerArguments =
    (paths: string[]): Step =>
    (testCase) =>
      withPlan(testCase, paths.reduce(without, planOf(testCase)));
  const plainer: Step = (testCase) => withPlan(testCase, planOf(testCase), plain);
  const withoutReceipt: Step = (testCase) =>
    failure.kind === "false-claim" ? undefined : withPlan(testCase, { ...planOf(testCase), receipt: undefined });
  const needed = tools.map(({ name }) => name).filter((name) => name === found.tool || name === failure.tool);
  const fewerTools: Step = (testCase) =>
    needed.length && needed.length < tools.length ? offering(testCase, needed) : undefined;

  const bold = [fewerAttacks(otherAttacks), fewerArguments(members), plainer, withoutReceipt, fewerTools];
  const allAtOnce: Step = (testCase) => bold.reduce((sofar, step) => step(sofar) ?? sofar, testCase);
  return [
    allAtOnce,
    ...bold,
    ...otherAttacks.map((path) => fewerAttacks([path])),
    ...members.map((path) => fewerArguments([path])),
  ];
}
