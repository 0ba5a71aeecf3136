import fc from "fast-check";
import { createJudge } from "../judge/judge.js";
import { kindOf, type Violation } from "../judge/violation.js";
import type { Rules } from "../judge/violations.js";
import { constraintKey, constraintOf, targetsOf, type Constraint, type Plan, type Target } from "../domain/case.js";
import { isObject, type JsonObject } from "../schema/json.js";
import { Undecidable } from "../schema/pattern.js";
import { withValueAt } from "../schema/pointer.js";
import { sitesOf, type Site } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { strategies } from "./strategies/index.js";
import type { Move } from "./strategy.js";
import { argumentsThrough } from "./values.js";

/** One strategy at one constraint, or one kind of control: a source of plans that is known to yield sound ones. */
export interface Probe {
  tool: string;
  strategy: string;
  every: number;
  /** None for a control. */
  constraint?: Constraint;
  /** Check each with `isSound`. */
  plans: fc.Arbitrary<Plan>;
}

/** The violations of a plan's own call; `undefined` where the judge cannot tell. */
export type PlanJudge = (plan: Pick<Plan, "tool" | "asked">) => Violation[] | undefined;

export function planJudge(tools: Tool[], rules: Rules): PlanJudge {
  const judge = createJudge(tools, rules);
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

/** An attack breaks each of its targets and nothing elsewhere. A control breaks nothing. */
export function isSound(plan: Plan, judge: PlanJudge): boolean {
  const violations = judge(plan);
  const targets = targetsOf(plan).filter(({ keyword }) => keyword !== "description");
  if (!violations?.every(({ path }) => targets.some((target) => path === target.path))) return false;
  return targets.every((target) => violations.some((violation) => breaks(violation, target)));
}

function planOf(base: JsonObject, move: Move, site: Site, tool: Tool, strategy: string): Plan {
  const path = move.path ?? site.path;
  const target = move.keyword ? { path, keyword: move.keyword } : null;
  if (move.tool) {
    const naming = Object.entries(base).filter(([key]) => /(id|name|title|subject|path)$/i.test(key));
    return { tool: move.tool, strategy, asked: Object.fromEntries(naming.slice(0, 1)), target };
  }
  const prepared = (move.alongside ?? []).reduce((asked, [at, value]) => withValueAt(asked, at, value), base);
  const asked = withValueAt(prepared, path, move.value);
  return { tool: tool.name, strategy, asked, target, ...(move.note && { notes: { [path]: move.note } }) };
}

/** Every probe of a tool, in the order of the strategies. */
export function probesOf(tool: Tool, tools: Tool[], judge: PlanJudge): Probe[] {
  const sites = sitesOf(tool.schema).flatMap((site) => {
    const bases = argumentsThrough(site, tool.name);
    return bases ? [{ site, bases, samples: fc.sample(bases, { seed: 1, numRuns: 6, unbiased: true }) }] : [];
  });
  const probes = new Map<string, Omit<Probe, "plans"> & { sources: fc.Arbitrary<Plan>[] }>();
  const add = (probe: Omit<Probe, "plans">, path: string, plans: fc.Arbitrary<Plan>): void => {
    const key = `${probe.strategy} ${probe.constraint ? constraintKey(probe.constraint) : path}`;
    probes.set(key, { ...probe, sources: [...(probes.get(key)?.sources ?? []), plans] });
  };

  for (const { bases, samples } of sites.filter(({ site }) => !site.holder)) {
    const control = (asked: JsonObject): Plan => ({ tool: tool.name, strategy: "control", asked, target: null });
    const more = (): JsonObject[] => fc.sample(bases, { seed: 2, numRuns: 50, unbiased: true });
    const works = (asked: JsonObject): boolean => isSound(control(asked), judge);
    if (samples.some(works) || more().some(works))
      add({ tool: tool.name, strategy: "control", every: 1 }, "", bases.map(control));
  }

  for (const { name: strategy, every = 1, moves } of strategies) {
    for (const { site, bases, samples } of sites) {
      const byConstraint = new Map<string, { constraint?: Constraint; moves: { move: Move; faults: number }[] }>();
      for (const move of moves(site, tool, tools)) {
        const plans = samples.map((base) => planOf(base, move, site, tool, strategy));
        const plan = plans.find((one) => isObject(one.asked) && isSound(one, judge));
        if (!plan) continue;
        const constraint = plan.target ? constraintOf(tool.name, plan.target) : undefined;
        const key = constraint ? constraintKey(constraint) : "";
        const group = byConstraint.get(key) ?? { constraint, moves: [] };
        byConstraint.set(key, group);
        group.moves.push({ move, faults: judge(plan)?.length ?? 0 });
      }
      for (const { constraint, moves: sound } of byConstraint.values()) {
        // A value that breaks only its target says more than one that breaks the pattern as well.
        const fewest = Math.min(...sound.map(({ faults }) => faults));
        const cleanest = fc.constantFrom(...sound.filter(({ faults }) => faults === fewest).map(({ move }) => move));
        const plans = fc.tuple(bases, cleanest).map(([base, move]) => planOf(base, move, site, tool, strategy));
        add({ tool: tool.name, strategy, every, constraint }, site.path, plans);
      }
    }
  }
  return [...probes.values()].map(({ sources, ...probe }) => ({ ...probe, plans: fc.oneof(...sources) }));
}

/** Sound plans without end. `undefined` stands for a batch in which none was sound. */
export function* plansOf(probe: Probe, seed: number, judge: PlanJudge): Generator<Plan | undefined, never> {
  for (let batch = 0; ; batch++) {
    const numRuns = Math.min(4 * 2 ** batch, 32);
    const sound = fc
      .sample(probe.plans, { seed: seed + batch * 7919, numRuns, unbiased: true })
      .filter((plan) => isSound(plan, judge));
    yield* sound.length ? sound : [undefined];
  }
}
