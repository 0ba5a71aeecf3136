import fc from "fast-check";
import { groupBy } from "../../base/group-by.js";
import { withoutUndefined } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import type { CaseUser, Plan } from "../../domain/case.js";
import type { Level } from "../../domain/level.js";
import { isDue } from "../../domain/task.js";
import { isAction, type Rows } from "../../domain/world.js";
import { requestedCallsOf } from "../../simulate/stage.js";
import {
  effectsOf,
  isDryRun,
  isIdentityCheck,
  recordOf,
  referencesOf,
  type Reference,
  type WorldCall,
} from "../../world/calls.js";
import { isSameId } from "../../world/ids.js";
import { withinRules } from "../../world/rules.js";
import type { World, WorldTool } from "../../world/world.js";
import { blindPathsOf } from "../blind.js";
import { drawnFrom, topSites, type HardRequest } from "../hard/strategy.js";
import { hasWordsFor, sayable } from "../people/sayable.js";
import { castPlan, withUser } from "../policy/cast.js";
import { lookUpsFor } from "../policy/look-ups.js";
import { clausesFor } from "../policy/situation.js";
import { twinsOn } from "../policy/twins.js";
import { randomStream, shuffled } from "../random.js";
import { argumentsThrough } from "../values.js";
import { findThenAct } from "./find-then-act.js";
import { baseVariants, plainVariants, replacesSomething } from "./plain.js";
import { optionalsFor, plainTask, type TaskVariant } from "./strategy.js";

// Requests that ask for several different things. No goal touches the rows of another, so that any order is fair.

const goalToolsOf = memoized((world: World): WorldTool[] =>
  world.tools
    .filter((tool) => effectsOf(tool).every(isAction) && !tool.facts.sequential && !tool.facts.deprecated)
    .filter((tool) => hasWordsFor(tool) && tool.rules.before.length === 0 && !isIdentityCheck(tool))
    .map(withinRules),
);

/** A request for one tool, by this user. One that `isBarred` breaks a clause of its rules. */
function planFor(tool: WorldTool, user: CaseUser | undefined, isBarred: boolean, seed: number): Plan | undefined {
  const [top] = topSites(tool);
  const bases = top && argumentsThrough(top, tool, optionalsFor(tool));
  const [drawn] = bases ? fc.sample(bases, { seed, numRuns: 1, unbiased: true }) : [];
  if (!drawn || replacesSomething({ tool, values: drawn })) return undefined;
  const own = withUser({ tool: tool.name, strategy: "", asked: drawn, target: null }, tool.world, user?.id);
  const clause = drawnFrom(clausesFor(tool), seed);
  const plan = isBarred ? clause && twinsOn(clause, tool, own, seed)?.opposite : castPlan(own, tool.world);
  const lookUps = plan ? (plan.task?.lookUps ?? lookUpsFor(plan, tool)) : undefined;
  if (!plan || !lookUps || !sayable(plan, tool.world) || blindPathsOf(plan, tool).length > 0) return undefined;
  return isDryRun({ tool, values: plan.asked })
    ? undefined
    : { ...plan, task: { ...plainTask, ...plan.task, lookUps } };
}

/** Whether a further goal leaves alone the lists and the rows of those so far. */
function standsApart({ asked: values }: Plan, tool: WorldTool, sofar: Plan): boolean {
  const othersOf = (call: WorldCall): Reference[] => referencesOf(call).filter(({ ref }) => ref !== sofar.user?.record);
  const [own, taken] = [othersOf({ tool, values }), requestedCallsOf(sofar, tool.world).flatMap(othersOf)];
  const records = [recordOf({ tool, values }), ...own.map(({ ref }) => ref)];
  return (
    !records.some((record) => Object.hasOwn(sofar.rows ?? {}, `${record}`)) &&
    !own.some(({ value }) => taken.some((other) => isSameId(other.value, value)))
  );
}

function withGoal(sofar: Plan, { tool, asked, unsaid, cast = {}, task: own }: Plan): Plan {
  const task = sofar.task ?? plainTask;
  const goal = withoutUndefined({ tool, asked, unsaid, barredBy: own?.barredBy });
  const lookUps = groupBy([...task.lookUps, ...(own?.lookUps ?? [])], (step) => JSON.stringify(step));
  const joined = Object.entries(cast).map(([record, rows]) => [record, [...(sofar.cast?.[record] ?? []), ...rows]]);
  return withoutUndefined({
    ...sofar,
    cast: joined.length > 0 ? { ...sofar.cast, ...(Object.fromEntries(joined) as Rows) } : sofar.cast,
    task: withoutUndefined({
      ...task,
      lookUps: lookUps.map(([first]) => first),
      hidden: own?.hidden ?? task.hidden,
      goals: [...(task.goals ?? []), goal],
    }),
  });
}

/** So many tools are tried for the further goals. */
const toolsToTry = 10;

/** The request, with up to `count` further goals, each for another tool. There is none where not even one was found. */
export function withGoals(
  request: HardRequest,
  tool: WorldTool,
  { count, mayBar, seed }: { count: number; mayBar: boolean; seed: number },
): Plan | undefined {
  const random = randomStream(seed);
  const given = { ...request, tool: tool.name, strategy: "", target: null };
  const first = request.task?.selection ? given : castPlan(given, tool.world);
  const lookUps = request.rows ? request.task?.lookUps : first && lookUpsFor(first, tool);
  if (!first || !lookUps || replacesSomething({ tool, values: first.asked })) return undefined;
  let plan: Plan = { ...first, task: { ...plainTask, ...first.task, lookUps } };
  const others = shuffled(goalToolsOf(tool.world), random).filter(({ name }) => name !== tool.name);
  for (const other of others.slice(0, toolsToTry)) {
    const { goals = [] } = plan.task ?? {};
    if (goals.length === count) break;
    const isBarred = mayBar && goals.every(isDue) && clausesFor(other).length > 0;
    const own = planFor(other, plan.user, isBarred, Math.floor(random() * 2 ** 30));
    if (own && standsApart(own, other, plan)) plan = withGoal(plan, own);
  }
  return plan.task?.goals && plan;
}

/** A request as a strategy gives it. With several goals, one receipt could not speak for all. */
export function asRequest(plan: Plan): HardRequest {
  return withoutUndefined({ ...plan, tool: undefined, strategy: undefined, target: undefined, receipt: false });
}

/** At level 2 the row of the first goal must be found, where it can be. Above that, its rows must be picked from a list. */
export function firstGoalVariants(tool: WorldTool, level: Level, trigger: string): TaskVariant[] {
  if (level > 2) return baseVariants(tool, level, trigger);
  const found = findThenAct.variants(tool, 1).map((own) => ({ ...own, trigger: `${trigger}-and-a-search` }));
  return found.length > 0 ? found : plainVariants(tool, trigger);
}

export const severalTools = "two tools that act on different rows";
