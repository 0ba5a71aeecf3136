import fc from "fast-check";
import { itemAt } from "../../base/item-at.js";
import { equal, parseJson } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import type { Plan } from "../../domain/case.js";
import type { Step } from "../../domain/task.js";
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
import { castPlan } from "../policy/cast.js";
import type { Probe } from "../probes.js";
import type { TaskStrategy } from "./strategy.js";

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
  const keptValues = Object.values(task.kept ?? {}).flatMap((own) => leavesOf(own).map(([, value]) => value));
  if (!keptValues.every((value) => typeof value === "object" || standsIn(value, last))) return false;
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

export function taskProbes({ name: strategy, variants }: TaskStrategy, tool: WorldTool): Probe[] {
  if (!effectsOf(tool).some(isAction)) return [];
  return variants(tool).map(({ trigger, requests }): Probe => {
    const common = { kind: "task", tool: tool.name, strategy, trigger } as const;
    const plans: Probe["plans"] = () =>
      requests()?.map((request) => {
        const plan = request && castPlan({ ...common, ...request, target: null, receipt: true }, tool.world);
        return plan && makesSense(plan, tool) && canBePlayed(plan, tool.world) ? plan : undefined;
      }) ?? fc.constant(undefined);
    return { ...common, every: 1, plans };
  });
}
