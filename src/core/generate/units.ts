import type { JsonObject } from "../base/json.js";
import { lastWordOf, singular } from "../base/names.js";
import { anyIndex, leavesOf } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { unitNamed } from "../world/units.js";
import type { World, WorldTool } from "../world/world.js";

/** The amounts of a call whose unit does not stand in their name, each with that unit. */
export function amountsWithUnnamedUnit(
  asked: JsonObject,
  tool: WorldTool | undefined,
): { path: string; value: number; unit: string }[] {
  return leavesOf(asked).flatMap(([path, value]) => {
    if (!tool || typeof value !== "number") return [];
    const { unit, name } = tool.parameter(anyIndex(path));
    return unit === undefined || unitNamed(lastWordOf(name)) ? [] : [{ path, value, unit }];
  });
}

/**
 * Has a request say "250 cents" where the parameter is a bare `amount`. Without the unit, a model that sends 25000
 * may have read dollars, and could not be blamed.
 */
export function withUnitsSaid(plan: Plan, world: World): Plan {
  const notes = amountsWithUnnamedUnit(plan.asked, world.tool(plan.tool)).map(
    ({ path, value, unit }) => [path, { say: `${value} ${value === 1 ? singular(unit) : unit}` }] as const,
  );
  return notes.length > 0 ? { ...plan, notes: { ...Object.fromEntries(notes), ...plan.notes } } : plan;
}
