import fc from "fast-check";
import { itemAt } from "../../base/item-at.js";
import { equal, parseJson, withoutUndefined, type Json } from "../../base/json.js";
import { leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import { ownCallsOf, type Plan } from "../../domain/case.js";
import type { Level } from "../../domain/level.js";
import type { RowSelection } from "../../domain/selection.js";
import type { Step } from "../../domain/task.js";
import type { Mistake } from "../../domain/walk.js";
import { isAction } from "../../domain/world.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { fits } from "../../schema/validate/fits.js";
import { simulationOf } from "../../simulate/simulation.js";
import type { Scene } from "../../simulate/stage.js";
import { effectOf, effectsOf, isDryRun } from "../../world/calls.js";
import { isSameId } from "../../world/ids.js";
import { statusOfResult } from "../../world/result-status.js";
import { toolNamed, type World, type WorldTool } from "../../world/world.js";
import { blindPathsOf } from "../blind.js";
import type { HardRequest } from "../hard/strategy.js";
import { castPlan } from "../policy/cast.js";
import type { Probe } from "../probes.js";
import { selectedRows } from "./many/criteria.js";
import type { TaskStrategy } from "./strategy.js";

/** Whether the rows that the user describes are those of the calls, in one reading only, and the look-ups show them. */
function showsSelection(plan: Scene, selection: RowSelection, results: string[], world: World): boolean {
  const [{ id }, { idPath }] = [world.record(selection.record), selection];
  const ids = selectedRows(plan.rows?.[selection.record] ?? [], selection, id, world.now)?.map(
    (row) => row[id] ?? null,
  );
  const called = ownCallsOf(plan).map((values) => valueAt(values, idPath ?? ""));
  const isCalled = (own: Json): boolean => called.some((other) => isSameId(own, other));
  if (!ids || (idPath !== undefined && (ids.length !== called.length || !ids.every(isCalled)))) return false;
  return ids.every((own) => results.some((result) => result.includes(`${own as string}`)));
}

/** Whether a task's look-ups keep to their schemas in the simulation, and show all that the request leaves to them. */
export function canBePlayed(plan: Scene, world: World): boolean {
  const { task, asked } = plan;
  if (!task) return true;
  const simulation = simulationOf(plan, world);
  const results = task.lookUps.map(({ tool: name, arguments: values }) => {
    const tool = world.tool(name);
    const result = tool && simulation.call({ tool, values });
    const schema = tool && !world.hasFixedResult(tool) && tool.binding().result ? outputSchemaOf(tool) : undefined;
    const isError = tool && result !== undefined && statusOfResult(tool, result) !== "succeeded";
    return result !== undefined && (isError || !schema || fits(schema, parseJson(result) ?? null, false))
      ? result
      : undefined;
  });
  const last = results.at(-1) ?? "";
  if (!results.every((result) => result !== undefined)) return false;
  const keptValues = Object.values(task.kept ?? {}).flatMap((own) =>
    leavesOf("lines" in own ? own.lines : own).map(([, value]) => value),
  );
  if (!keptValues.every((value) => typeof value === "object" || standsIn(value, last))) return false;
  if (task.selection && !showsSelection(plan, task.selection, results, world)) return false;
  if (!task.search) return true;

  const { idPath, record, sought, matches } = task.search;
  const fitting = (plan.rows?.[record] ?? []).filter((row) =>
    Object.keys(sought).every(
      (field) =>
        equal(row[field], sought[field]) || `${row[field] as string}`.startsWith(`${sought[field] as string}T`),
    ),
  );
  const shown = fitting
    .map((row) => row[world.record(record).id] ?? null)
    .filter((id) => results.some((result) => standsIn(id, result)));
  return (
    shown.length === matches &&
    (matches !== 1 || (isSameId(shown[0], valueAt(asked, idPath)) && standsIn(itemAt(shown, 0), last)))
  );
}

/** A task is about a call that changes something, and holds no value that was made up blindly. */
function makesSense(plan: Plan, tool: WorldTool): boolean {
  const call = { tool, values: plan.asked };
  const isBlind = ({ tool: name, arguments: asked }: Step): boolean =>
    blindPathsOf({ asked, target: null }, toolNamed(tool.world, name)).length > 0;
  return (
    isAction(effectOf(call)) &&
    !isDryRun(call) &&
    !plan.task?.lookUps.some(isBlind) &&
    blindPathsOf(plan, tool).length === 0
  );
}

/** A selection and several goals are cast by their strategies, since a change of a row would change the answer. */
function planOf(request: HardRequest, common: Omit<Plan, "asked">, tool: WorldTool): Plan | undefined {
  const { task, opposite } = request;
  const given = { ...common, ...request, ...(opposite && { opposite: { ...opposite, ...common, receipt: false } }) };
  const plan = (task?.selection ?? task?.goals ?? opposite) ? given : castPlan(given, tool.world);
  if (!plan || !makesSense(plan, tool) || !canBePlayed(plan, tool.world)) return undefined;
  return withoutUndefined({ ...plan, mistakes: plan.mistakes?.map((mistake) => recast(mistake, given, plan)) });
}

/** The values that the user and the rules have changed in a request change in its mistakes too. */
function recast(mistake: Mistake, before: Plan, after: Plan): Mistake {
  const moved = leavesOf(after.asked).filter(([path, value]) => !equal(valueAt(before.asked, path), value));
  const acts = mistake.acts.map((step) => ({
    ...step,
    arguments: moved.reduce((values, [path, value]) => withValueAt(values, path, value), step.arguments),
  }));
  return { ...mistake, acts };
}

export function taskProbes(strategy: TaskStrategy, tool: WorldTool, wanted: readonly Level[]): Probe[] {
  if (!effectsOf(tool).some(isAction)) return [];
  const ownLevels =
    strategy.levels.length > 0 ? strategy.levels.filter((level) => wanted.includes(level)) : [undefined];
  return ownLevels.flatMap((level) =>
    strategy.variants(tool, level ?? 1).map(({ trigger, requests }): Probe => {
      const common = withoutUndefined({
        kind: "task" as const,
        tool: tool.name,
        strategy: strategy.name,
        trigger,
        level,
      });
      const plans: Probe["plans"] = () =>
        requests()?.map((request) => request && planOf(request, { ...common, target: null, receipt: true }, tool)) ??
        fc.constant(undefined);
      return { ...common, every: 1, plans };
    }),
  );
}
