import fc from "fast-check";
import { groupBy } from "../base/group-by.js";
import { isObject, type JsonObject } from "../base/json.js";
import { withValueAt } from "../base/pointer.js";
import { constraintKey, constraintOf, type Constraint, type GeneratedKind, type Plan } from "../domain/case.js";
import { sitesOf, type Site } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { hardStrategies } from "./hard/index.js";
import { isSound, type PlanJudge } from "./plan-judge.js";
import { strategies } from "./strategies.js";
import type { Mutation, Strategy } from "./strategy.js";
import { argumentsThrough } from "./values.js";

/** One strategy at one constraint, or one kind of control, hard case or task: a source of plans. */
export interface Probe {
  kind: GeneratedKind;
  tool: string;
  strategy: string;
  every: number;
  /** Only an attack has one. */
  constraint?: Constraint;
  /** Only a hard case or a task has one. A hard case may have the path that it is about. */
  trigger?: string;
  path?: string;
  joins?: boolean;
  /** Check each with `isSound`. Attacks and controls are known to yield sound ones. The others are not tried out first. */
  plans(): fc.Arbitrary<Plan | undefined>;
}

/** One tool, as probes are made for it. */
export interface ProbeSetting {
  /** With the schema that its rules leave it. */
  tool: Tool;
  /** With the schema that the model sees. */
  shipped: Tool;
  tools: Tool[];
  judge: PlanJudge;
}

function planOf(base: JsonObject, mutation: Mutation, site: Site, tool: Tool, strategy: string): Plan {
  const path = mutation.path ?? site.path;
  const target = mutation.keyword
    ? { path, keyword: mutation.keyword, ...(mutation.rule && { rule: mutation.rule }) }
    : null;
  if (mutation.tool) {
    const naming = Object.entries(base).filter(([key]) => /(id|name|title|subject|path)$/i.test(key));
    return { tool: mutation.tool, strategy, asked: Object.fromEntries(naming.slice(0, 1)), target };
  }
  const prepared = (mutation.alongside ?? []).reduce((asked, [at, value]) => withValueAt(asked, at, value), base);
  const asked = withValueAt(prepared, path, mutation.value);
  return { tool: tool.name, strategy, asked, target, ...(mutation.note && { notes: { [path]: mutation.note } }) };
}

/** A site, with valid arguments that reach it. A mutation is applied to such a base. */
interface ReachableSite {
  site: Site;
  bases: fc.Arbitrary<JsonObject>;
  /** A few of the bases, on which each mutation is tried out. */
  samples: JsonObject[];
}

/** A probe as one site gives it. A path with several shapes gives several, which are then joined. */
interface SiteProbe extends Probe {
  path: string;
}

function reachableSites(tool: Tool): ReachableSite[] {
  return sitesOf(tool.schema).flatMap((site) => {
    const bases = argumentsThrough(site, tool);
    return bases ? [{ site, bases, samples: fc.sample(bases, { seed: 1, numRuns: 6, unbiased: true }) }] : [];
  });
}

function controlProbes(tool: Tool, { bases, samples }: ReachableSite, judge: PlanJudge): SiteProbe[] {
  const control = (asked: JsonObject): Plan => ({ tool: tool.name, strategy: "control", asked, target: null });
  const isValid = (asked: JsonObject): boolean => isSound(control(asked), judge);
  const canBeValid = samples.some(isValid) || fc.sample(bases, { seed: 2, numRuns: 50, unbiased: true }).some(isValid);
  return canBeValid
    ? [{ kind: "control", tool: tool.name, strategy: "control", every: 1, path: "", plans: () => bases.map(control) }]
    : [];
}

/** Where rules narrow a place, its schema is attacked and so is each rule. The judge finds out which one a value breaks. */
function mutationsAt(site: Site, { mutations }: Strategy, { tool, shipped, tools }: ProbeSetting): Mutation[] {
  const own = mutations(site, tool, tools, shipped);
  if (tool.schema === shipped.schema) return own;
  const twins = sitesOf(shipped.schema).filter(({ path }) => path === site.path);
  const ofSchema = twins.flatMap((twin) => mutations(twin, shipped, tools, shipped));
  const different = groupBy([...own, ...ofSchema], (mutation) => JSON.stringify(mutation)).map(([first]) => first);
  return [...different, ...own.flatMap((mutation) => (mutation.keyword ? [{ ...mutation, rule: true as const }] : []))];
}

/** A probe for each constraint that the strategy's mutations really break at this site. */
function strategyProbes(
  proposer: Strategy,
  { site, bases, samples }: ReachableSite,
  setting: ProbeSetting,
): SiteProbe[] {
  const [{ name: strategy, every = 1 }, { tool, judge }] = [proposer, setting];
  const planWith = (base: JsonObject, mutation: Mutation): Plan => planOf(base, mutation, site, tool, strategy);
  const sound = mutationsAt(site, proposer, setting).flatMap((mutation) => {
    const plans = samples.map((base) => planWith(base, mutation));
    const plan = plans.find((candidate) => isObject(candidate.asked) && isSound(candidate, judge));
    if (!plan) return [];
    const constraint = plan.target ? constraintOf(tool.name, plan.target) : undefined;
    return [{ mutation, constraint, violations: judge(plan)?.length ?? 0 }];
  });
  return groupBy(sound, ({ constraint }) => (constraint ? constraintKey(constraint) : "")).map((group) => {
    // A value that breaks only its target says more than one that breaks the pattern as well.
    const fewest = Math.min(...group.map(({ violations }) => violations));
    const cleanest = group.filter(({ violations }) => violations === fewest).map(({ mutation }) => mutation);
    const plans: Probe["plans"] = () =>
      fc.tuple(bases, fc.constantFrom(...cleanest)).map(([base, mutation]) => planWith(base, mutation));
    const { constraint } = group[0];
    return {
      kind: constraint ? "attack" : "control",
      tool: tool.name,
      strategy,
      every,
      constraint,
      path: site.path,
      plans,
    };
  });
}

function joinedAcrossShapes(probes: SiteProbe[]): Probe[] {
  const keyOf = ({ strategy, constraint, path }: SiteProbe): string =>
    `${strategy} ${constraint ? constraintKey(constraint) : path}`;
  return groupBy(probes, keyOf).map((group) => {
    const { kind, tool, strategy, every, constraint } = group[0];
    return { kind, tool, strategy, every, constraint, plans: () => fc.oneof(...group.map(({ plans }) => plans())) };
  });
}

function hardProbes(tool: Tool, tools: Tool[]): Probe[] {
  return hardStrategies.flatMap(({ name: strategy, hardships }) =>
    hardships(tool, tools).map(({ trigger, path, joins, requests }): Probe => {
      const common = { kind: "hard", tool: tool.name, strategy, trigger } as const;
      const plans: Probe["plans"] = () =>
        requests()?.map((request) => request && { ...common, ...request, target: null }) ?? fc.constant(undefined);
      return { ...common, every: 1, path, joins, plans };
    }),
  );
}

/** Every probe of a tool, in the order of the strategies. */
export function probesOf(setting: ProbeSetting): Probe[] {
  const { tool, tools, judge } = setting;
  const sites = reachableSites(tool);
  const controls = sites.filter(({ site }) => !site.holder).flatMap((root) => controlProbes(tool, root, judge));
  // Where no call can be valid, whatever a model does with an attack is the schema's fault.
  if (controls.length === 0) return [];
  const others = strategies.flatMap((strategy) => sites.flatMap((site) => strategyProbes(strategy, site, setting)));
  return [...joinedAcrossShapes([...controls, ...others]), ...hardProbes(tool, tools)];
}

/**
 * Sound plans. `undefined` stands for a batch in which none was sound. They have no end, unless the probe was not
 * tried out, and its first two batches have none.
 */
export function* plansOf(probe: Probe, seed: number, judge: PlanJudge): Generator<Plan | undefined, undefined> {
  const plans = probe.plans();
  const wasTriedOut = probe.kind === "attack" || probe.kind === "control";
  let isProven = wasTriedOut;
  for (let batch = 0; isProven || batch < 2; batch++) {
    // A hard plan or a task may be large, and many probes keep their last batch for the whole run.
    const numRuns = wasTriedOut ? Math.min(4 * 2 ** batch, 32) : 3;
    const sound = fc
      .sample(plans, { seed: seed + batch * 7919, numRuns, unbiased: true })
      .filter((plan) => plan !== undefined && isSound(plan, judge));
    isProven ||= sound.length > 0;
    yield* sound.length ? sound : [undefined];
  }
}
