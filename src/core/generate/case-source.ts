import type { Plan } from "../domain/case.js";
import type { Coverage, UntestedTool } from "../domain/constraint.js";
import { defaultLevels } from "../domain/level.js";
import type { RuleCoverage } from "../domain/rule.js";
import type { Suite } from "../domain/suite.js";
import { compareNames } from "../schema/fixed-order.js";
import { sitesOf } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import type { SchemaOptions } from "../schema/validate/violations.js";
import { effectsOf } from "../world/calls.js";
import type { Declarations } from "../world/declared.js";
import { worldOf } from "../world/describe.js";
import { withinRules } from "../world/rules.js";
import type { World, WorldTool } from "../world/world.js";
import { alwaysBlindOf } from "./blind.js";
import { coverageOf, untriedCoverageOf } from "./coverage.js";
import { hardStrategies } from "./hard/index.js";
import { hasWordsFor, sayable } from "./people/sayable.js";
import { phraser, type Phrase } from "./phrase.js";
import { planJudge, type PlanJudge } from "./plan-judge.js";
import { castPlan } from "./policy/cast.js";
import { policyOf } from "./policy/probes.js";
import { clausesFor } from "./policy/situation.js";
import { hardProbes, isTestable, triedProbes, type Probe } from "./probes.js";
import { reachOf, type RunSize } from "./reach.js";
import { isSenseless } from "./senseless.js";
import { taskStrategies } from "./tasks/index.js";
import { taskProbes } from "./tasks/probes.js";
import { whyUntestable } from "./untestable.js";
import { checkWithinLimits } from "./within-limits.js";

/** All that can be asked of a tool set. */
export interface CaseSource {
  probes: Probe[];
  world: World;
  coverage: Coverage[];
  untested: UntestedTool[];
  clauses: RuleCoverage[];
  judge: PlanJudge;
  phrase: Phrase;
}

/** Nobody asks a model to think aloud, or to put a question to them. */
function isForModelAlone(tool: WorldTool): boolean {
  return effectsOf(tool).every((effect) => effect === "note" || effect === "ask") && sitesOf(tool.schema).length <= 2;
}

/** A probe with plans that fit who the user is and what the rules require. Tasks see to that themselves. */
function fittedToWorld(probe: Probe, tool: WorldTool): Probe[] {
  const { world } = tool;
  const isBlind = probe.kind !== "attack" && alwaysBlindOf(tool).length > 0;
  const needsCast = probe.kind !== "task" && (world.user !== undefined || clausesFor(tool).length > 0);
  // A hard case that makes no sense shows nothing.
  if (isBlind && probe.kind === "hard") return [];

  const fit = (given: Plan | undefined): Plan | undefined => {
    const plan = given && needsCast ? castPlan(given, world) : given;
    return plan && !isSenseless(plan, tool) ? sayable(plan, world) : undefined;
  };
  return [{ ...probe, isBlind, plans: () => probe.plans().map(fit) }];
}

/** Why no user asks for a tool, if none does. */
function whyUnasked(tool: WorldTool): string | undefined {
  const isModelsHandOver = tool.world.user !== undefined && tool.facts.effect === "hand-over" && !tool.facts.says;
  if (isForModelAlone(tool) || isModelsHandOver) return "nobody asks for that tool";
  if (tool.facts.deprecated) return "it is deprecated";
  return hasWordsFor(tool) ? undefined : "it has no `says`, and miscall's own words are English";
}

/** Given the `size` of a run, it leaves out what such a run cannot reach. */
export function caseSourceOf(
  written: Tool[],
  options: SchemaOptions & Declarations & Pick<Suite, "levels">,
  size?: RunSize,
): CaseSource {
  written.forEach(checkWithinLimits);
  const [world, { levels = defaultLevels }] = [worldOf(written, options), options];
  const judge = planJudge(world.tools, options);
  const settings = world.tools.map((shipped) => ({ tool: withinRules(shipped), shipped, judge, options }));
  const testable = new Set(settings.filter(isTestable).map(({ tool }) => tool));
  const askable = [...testable].filter((tool) => whyUnasked(tool) === undefined);
  const { tried, gather } = reachOf(askable.length > 0 ? askable : [...testable], size);
  const fitted = (tool: WorldTool, probes: Probe[]): Probe[] => probes.flatMap((probe) => fittedToWorld(probe, tool));
  const byTool = settings.map((setting) => ({
    ...setting,
    probes: tried.has(setting.tool) ? fitted(setting.tool, triedProbes(setting)) : [],
  }));

  // What is reported follows the author's order of tools.
  const position = new Map(written.map(({ name }, index) => [name, index]));
  const asWritten = byTool.toSorted((a, b) => Number(position.get(a.tool.name)) - Number(position.get(b.tool.name)));
  const policies = asWritten.map(({ tool }) => policyOf(tool, judge, levels));
  return {
    probes: [
      ...byTool.flatMap(({ probes }) => probes),
      ...policies.flatMap(({ probes }) => probes).sort((a, b) => compareNames(a.tool, b.tool)),
      ...hardStrategies.flatMap((strategy) => gather((tool) => fitted(tool, hardProbes(strategy, tool)))),
      ...taskStrategies.flatMap((strategy) => gather((tool) => fitted(tool, taskProbes(strategy, tool, levels)))),
    ],
    world,
    coverage: asWritten.flatMap(({ tool, shipped, probes }) => {
      if (!testable.has(tool) || tried.has(tool)) return coverageOf(shipped, probes, options);
      const untried = untriedCoverageOf(shipped, options);
      const unattacked = whyUnasked(tool);
      return unattacked
        ? untried.map(({ path, keyword }) => ({ tool: tool.name, path, keyword, unattacked }))
        : untried;
    }),
    untested: asWritten.flatMap(({ tool }) =>
      testable.has(tool) ? [] : [{ tool: tool.name, cause: whyUntestable(tool, judge) }],
    ),
    clauses: policies.flatMap(({ coverage }) => coverage),
    judge,
    phrase: phraser(world),
  };
}
