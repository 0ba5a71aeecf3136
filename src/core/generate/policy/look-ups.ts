import { groupBy } from "../../base/group-by.js";
import type { Json } from "../../base/json.js";
import { isMoment } from "../../base/moments.js";
import { valueAt, withValueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import type { Plan } from "../../domain/case.js";
import type { Step } from "../../domain/task.js";
import { isLookUp } from "../../domain/world.js";
import { isAlwaysRequired, parametersOf } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { simulationOf } from "../../simulate/simulation.js";
import { callOfStep, effectsOf, type WorldCall } from "../../world/calls.js";
import { namesIn } from "../../world/expressions.js";
import type { World, WorldRecord, WorldTool } from "../../world/world.js";
import { leastArgumentsOf } from "../prerequisites.js";
import { clausesFor, situationOf, type NamedRow } from "./situation.js";

// How a careful model learns the rows that a rule reads.

/** What a parameter of a look-up must be, for the look-up to show this row. */
function valueFor(path: string, lookUp: WorldTool, { record, row }: NamedRow, { user, asked }: Plan): Json | undefined {
  const { ref, field } = lookUp.binding().parameters[path] ?? {};
  if (ref !== undefined && ref === user?.record) return user.id;
  if (field === undefined) return ref === record.name ? row[record.id] : valueAt(asked, path);
  const [value, { layout = {} } = {}] = [row[field], lookUp.parameter(path).moment];
  return isMoment(value) && "day" in layout ? value.slice(0, 10) : value;
}

/** The look-ups that are about a record, and then those whose rows embed it. */
function lookUpsOf({ name }: WorldRecord, world: World): WorldTool[] {
  const embedsIt = (other: string): boolean =>
    Object.values(world.record(other).embeds).some(({ record, as }) => record === name && as !== "ids");
  return [name, ...world.recordNames().filter(embedsIt)]
    .flatMap((record) => world.toolsOf(record))
    .filter(
      (tool) => effectsOf(tool).every(isLookUp) && tool.binding().returns === undefined && !world.hasFixedResult(tool),
    );
}

export function lookUpShowing(own: NamedRow, plan: Plan, world: World): Step | undefined {
  const calls = lookUpsOf(own.record, world)
    .filter(({ name }) => name !== plan.tool)
    .map((tool) => {
      const required = parametersOf(tool).filter(isAlwaysRequired);
      const values = required.reduce(
        (sofar, { path }) => withValueAt(sofar, path, valueFor(path, tool, own, plan)),
        leastArgumentsOf(tool),
      );
      return { tool, values };
    });
  const showsIt = (call: WorldCall): boolean =>
    fits(call.tool.schema, call.values) &&
    standsIn(own.row[own.record.id] ?? null, simulationOf(plan, world).call(call));
  const found = calls.find(showsIt);
  return found && { tool: found.tool.name, arguments: found.values };
}

/** There are none where some row is out of a model's sight, so that it could not know the reason. */
export function lookUpsFor(plan: Plan, tool: WorldTool): Step[] | undefined {
  const { rows } = situationOf({ tool, values: plan.asked }, plan);
  const read = clausesFor(tool)
    .flatMap(namesIn)
    // The call itself shows a row's ID.
    .filter(([variable = "", field]) => field !== rows[variable]?.record.id)
    .map(([variable]) => variable);
  const steps = Object.entries(rows)
    .filter(([variable]) => variable !== "user" && read.includes(variable))
    .map(([, own]) => lookUpShowing(own, plan, tool.world));
  if (!steps.every((step) => step !== undefined)) return undefined;
  return groupBy(steps, (step) => JSON.stringify(step)).map(([first]) => first);
}

/** All that these look-ups show in a plan's trial. */
export function shownBy(lookUps: Step[], plan: Plan, world: World): string {
  const simulation = simulationOf(plan, world);
  return lookUps.map((step) => simulation.call(callOfStep(step, world))).join();
}
