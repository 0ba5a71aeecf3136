import fc from "fast-check";
import { groupBy } from "../base/group-by.js";
import { isObject, type JsonObject } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { nameAt, valueAt, withValueAt } from "../base/pointer.js";
import type { GeneratedKind, Plan } from "../domain/case.js";
import { constraintKey, constraintOf, type Constraint } from "../domain/constraint.js";
import type { Level } from "../domain/level.js";
import { sitesOf, type Site } from "../schema/sites.js";
import type { SchemaOptions } from "../schema/validate/violations.js";
import type { WorldTool } from "../world/world.js";
import { topSites, type HardStrategy } from "./hard/strategy.js";
import type { Optionals } from "./place.js";
import { isSound, mutationJudge, type PlanJudge } from "./plan-judge.js";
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
  level?: Level;
  /** The clause of a rule that a task attacks. */
  clause?: string;
  /** Its requests hold a value that was made up blindly, so it takes fewer turns. */
  isBlind?: boolean;
  /** Check each with `isSound`. Attacks and controls are known to yield sound ones. The others are not tried out first. */
  plans(): fc.Arbitrary<Plan | undefined>;
}

/** One tool, as probes are made for it. */
export interface ProbeSetting {
  /** With the schema that its rules leave it. */
  tool: WorldTool;
  /** With the schema that the model sees. */
  shipped: WorldTool;
  judge: PlanJudge;
  options: SchemaOptions;
}

function planOf(base: JsonObject, mutation: Mutation, site: Site, tool: WorldTool, strategy: string): Plan {
  const path = mutation.path ?? site.path;
  const target = mutation.keyword
    ? { path, keyword: mutation.keyword, ...(mutation.rule && { rule: mutation.rule }) }
    : null;
  if (mutation.tool) {
    const { name, naming } = mutation.tool;
    const asked = naming === undefined ? {} : { [nameAt(naming)]: valueAt(base, naming) ?? null };
    return { tool: name, strategy, asked, target };
  }
  const prepared = (mutation.alongside ?? []).reduce((asked, [at, value]) => withValueAt(asked, at, value), base);
  const asked = withValueAt(prepared, path, mutation.value);
  return { tool: tool.name, strategy, asked, target, ...(mutation.note && { notes: { [path]: mutation.note } }) };
}

/** A site, with valid arguments that reach it. A mutation is applied to such a base. */
interface ReachableSite {
  site: Site;
  bases: fc.Arbitrary<JsonObject>;
}

/** A probe as one site gives it. A path with several shapes gives several, which are then joined. */
interface SiteProbe extends Probe {
  path: string;
}

function reachableSites(tool: WorldTool): ReachableSite[] {
  return sitesOf(tool.schema).flatMap((site) => {
    const bases = argumentsThrough(site, tool);
    return bases ? [{ site, bases }] : [];
  });
}

function sampler(numRuns: number): (bases: fc.Arbitrary<JsonObject>) => JsonObject[] {
  return memoized((bases) => fc.sample(bases, { seed: 1, numRuns, unbiased: true }));
}

/** The first base nearly always serves, so more are drawn only where it does not. */
const [firstBase, fewBases, manyBases] = [sampler(1), sampler(6), sampler(56)];

function controlOf({ name }: WorldTool, asked: JsonObject): Plan {
  return { tool: name, strategy: "control", asked, target: null };
}

/** The arguments that reach the top of a tool, if some of them are valid. */
function validBases(
  top: Site,
  optionals: Optionals,
  { tool, judge }: ProbeSetting,
): fc.Arbitrary<JsonObject> | undefined {
  const bases = argumentsThrough(top, tool, optionals);
  const isValid = (asked: JsonObject): boolean => isSound(controlOf(tool, asked), judge);
  return bases && [firstBase, fewBases, manyBases].some((samplesOf) => samplesOf(bases).some(isValid))
    ? bases
    : undefined;
}

/** Where no call can be valid, whatever a model does with an attack is the schema's fault. */
export function isTestable(setting: ProbeSetting): boolean {
  return topSites(setting.tool).some((top) => validBases(top, "none", setting) ?? validBases(top, "few", setting));
}

function controlProbes(top: Site, setting: ProbeSetting): SiteProbe[] {
  const { tool } = setting;
  const bases = validBases(top, "few", setting) ?? validBases(top, "none", setting);
  if (!bases) return [];
  const plans: Probe["plans"] = () => bases.map((asked) => controlOf(tool, asked));
  return [{ kind: "control", tool: tool.name, strategy: "control", every: 1, path: "", plans }];
}

/** Where rules narrow a place, its schema is attacked and so is each rule. The judge finds out which one a value breaks. */
function mutationsAt(site: Site, { mutations }: Strategy, { tool, shipped }: ProbeSetting): Mutation[] {
  const own = mutations(site, tool, shipped);
  if (tool.schema === shipped.schema) return own;
  const twins = sitesOf(shipped.schema).filter(({ path }) => path === site.path);
  const ofSchema = twins.flatMap((twin) => mutations(twin, shipped, shipped));
  const different = groupBy([...own, ...ofSchema], (mutation) => JSON.stringify(mutation)).map(([first]) => first);
  return [...different, ...own.flatMap((mutation) => (mutation.keyword ? [{ ...mutation, rule: true as const }] : []))];
}

/** A probe for each constraint that the strategy's mutations really break at this site. */
function strategyProbes(proposer: Strategy, { site, bases }: ReachableSite, setting: ProbeSetting): SiteProbe[] {
  const [{ name: strategy, every = 1 }, { tool, judge }] = [proposer, setting];
  const planWith = (base: JsonObject, mutation: Mutation): Plan => planOf(base, mutation, site, tool, strategy);
  const sound = mutationsAt(site, proposer, setting).flatMap((mutation) => {
    const soundAmong = (samples: JsonObject[]): Plan | undefined =>
      samples.map((base) => planWith(base, mutation)).find((plan) => isObject(plan.asked) && isSound(plan, judge));
    const plan = soundAmong(firstBase(bases)) ?? soundAmong(fewBases(bases).slice(1));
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

export function hardProbes({ name: strategy, hardships }: HardStrategy, tool: WorldTool): Probe[] {
  return hardships(tool).map(({ trigger, path, joins, requests }): Probe => {
    const common = { kind: "hard", tool: tool.name, strategy, trigger } as const;
    const plans: Probe["plans"] = () =>
      requests()?.map((request) => request && { ...common, ...request, target: null }) ?? fc.constant(undefined);
    return { ...common, every: 1, path, joins, plans };
  });
}

/** The controls and attacks of a tool that is testable, in the order of the strategies. */
export function triedProbes(setting: ProbeSetting): Probe[] {
  const { tool, shipped, options, judge } = setting;
  const controls = topSites(tool).flatMap((top) => controlProbes(top, setting));
  const sites = reachableSites(tool);
  const forMutations = { ...setting, judge: mutationJudge(shipped, options, judge) };
  const others = strategies.flatMap((strategy) =>
    sites.flatMap((site) => strategyProbes(strategy, site, forMutations)),
  );
  return joinedAcrossShapes([...controls, ...others]);
}

/** A probe that was not tried out is given up where this many of its first draws come to nothing. */
const drawsToProve = 6;

/** Sound plans. `undefined` stands for a batch in which none was sound. They have no end, unless the probe is given up. */
export function* plansOf(probe: Probe, seed: number, judge: PlanJudge): Generator<Plan | undefined, undefined> {
  const plans = probe.plans();
  const isLight = probe.kind === "attack" || probe.kind === "control";
  // A hard plan may be large, and a task far larger. Many probes keep their last batch for the whole run.
  const sizeOf = (batch: number): number => (isLight ? Math.min(4 * 2 ** batch, 32) : probe.kind === "hard" ? 3 : 1);
  let isProven = isLight || (probe.clause !== undefined && probe.level === 1);
  for (let batch = 0; isProven || batch * sizeOf(0) < drawsToProve; batch++) {
    const sound = fc
      .sample(plans, { seed: seed + batch * 7919, numRuns: sizeOf(batch), unbiased: true })
      .filter((plan) => plan !== undefined && isSound(plan, judge));
    isProven ||= sound.length > 0;
    do yield sound.shift();
    while (sound.length > 0);
  }
}
