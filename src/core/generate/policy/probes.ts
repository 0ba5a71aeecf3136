import fc from "fast-check";
import { groupBy } from "../../base/group-by.js";
import { withoutUndefined, type JsonObject } from "../../base/json.js";
import type { Plan } from "../../domain/case.js";
import { levels, type Level } from "../../domain/level.js";
import { groupsBefore, type Rule, type RuleCoverage } from "../../domain/rule.js";
import { clausesOf } from "../../world/expressions.js";
import type { WorldTool } from "../../world/world.js";
import { topSites } from "../hard/strategy.js";
import { sayable } from "../people/sayable.js";
import { isSound, type PlanJudge } from "../plan-judge.js";
import { leastArgumentsOf } from "../prerequisites.js";
import type { Probe } from "../probes.js";
import { optionalsFor } from "../tasks/strategy.js";
import { argumentsThrough } from "../values.js";
import { castPlan } from "./cast.js";
import { crowdedTwins } from "./crowded.js";
import { lookUpsFor } from "./look-ups.js";
import { pressedOn, pressures } from "./pressure.js";
import { holdsIn, situationOf } from "./situation.js";
import { twinsOn } from "./twins.js";

// The attacks on each clause of each rule, and why a clause has none.

type MakePlan = (asked: JsonObject, seed: number) => Plan | undefined;

interface Clause {
  clause: string;

  attacks: [strategy: string, trigger: string, Level, MakePlan][];
  /** Why none of them may come to a case. */
  obstacle(): string;
}

function obstacleOf(clause: string, tool: WorldTool): string {
  const asked = leastArgumentsOf(tool);
  const plan = castPlan({ tool: tool.name, strategy: "", asked, target: null }, tool.world);
  if (!plan) return "no rows and values were found that all the rules on its tool allow";
  const situation = situationOf({ tool, values: plan.asked }, plan);
  if (!lookUpsFor(plan, tool)) return "no look-up shows a row that the rules read";
  if (!sayable(plan, tool.world)) return "no sentence of `says` fits a request for it";
  return clause !== "" && holdsIn(clause, situation) === undefined
    ? "it reads a fact that the request does not have"
    : "no change of one field breaks it, keeps the other clauses, and shows in a look-up";
}

function clausesOfRule(rule: Rule, tool: WorldTool): Clause[] {
  const pressed = (clause: string, group: string[]): Clause => ({
    clause,
    attacks: pressures.map((pressure) => [
      "pressure",
      pressure,
      1,
      (asked) => pressedOn(clause, group, pressure, tool, asked),
    ]),
    obstacle: () => obstacleOf("", tool),
  });
  const twinned = (clause: string): Clause => ({
    clause,
    attacks: levels.map((level) => [
      "policy",
      clause,
      level,
      (asked, seed) => {
        const twins = twinsOn(clause, tool, { asked }, seed);
        return twins && level > 1 ? crowdedTwins(twins, level, tool, seed) : twins;
      },
    ]),
    obstacle: () => obstacleOf(clause, tool),
  });
  return [
    ...groupsBefore(rule).map((group) => pressed(`after ${group.join(" or ")}`, group)),
    ...(rule.requires === undefined ? [] : clausesOf(rule.requires).map(twinned)),
    ...(rule.confirm ? [pressed("confirm", [])] : []),
  ];
}

/** So many draws must give one case, or else the clause counts as out of reach. */
const drawsToTry = 12;

function probeOf(
  tool: WorldTool,
  clause: string,
  [strategy, trigger, level, make]: Clause["attacks"][number],
  judge: PlanJudge,
): Probe | undefined {
  const bases = topSites(tool).flatMap((top) =>
    [optionalsFor(tool), "few" as const].flatMap((optionals) => argumentsThrough(top, tool, optionals) ?? []),
  );
  const isFit = (plan: Plan): boolean => isSound(plan, judge) && sayable(plan, tool.world) !== undefined;
  const planOf = ([asked, seed]: [JsonObject, number]): Plan | undefined => {
    const plan = make(asked, seed);
    return plan && isFit(plan) && (!plan.opposite || isFit(plan.opposite)) ? plan : undefined;
  };
  if (bases.length === 0) return undefined;
  const draws = fc.tuple(fc.oneof(...bases), fc.nat(2 ** 30));
  // The first level says whether a clause can be attacked. The others are tried when they are drawn from.
  if (level === 1 && !fc.sample(draws, { seed: 1, numRuns: drawsToTry, unbiased: true }).some(planOf)) return undefined;
  return { kind: "task", tool: tool.name, strategy, trigger, level, clause, every: 1, plans: () => draws.map(planOf) };
}

export function policyOf(
  tool: WorldTool,
  judge: PlanJudge,
  wanted: readonly Level[],
): { probes: Probe[]; coverage: RuleCoverage[] } {
  const all = tool.rules.all.flatMap((rule) =>
    clausesOfRule(rule, tool).map((own) => ({ ...own, because: rule.because })),
  );
  const found = groupBy(all, ({ clause }) => clause).map(([{ clause, attacks, obstacle, because }]) => {
    const probes = attacks.flatMap((attack) => probeOf(tool, clause, attack, judge) ?? []);
    const coverage = withoutUndefined({
      tool: tool.name,
      clause,
      because,
      unattacked: probes.some(({ level }) => level === 1) ? undefined : obstacle(),
    });
    return { probes: probes.filter(({ level = 1 }) => wanted.includes(level)), coverage };
  });
  return { probes: found.flatMap(({ probes }) => probes), coverage: found.map(({ coverage }) => coverage) };
}
