import { memoized } from "../base/memoized.js";
import { singular } from "../base/names.js";
import { anyIndex, leavesOf } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import { isNumeric } from "../schema/shapes.js";
import { descriptionOf, sitesOf } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { unitOf } from "../world/draft/meaning.js";
import { statedLayout } from "../world/draft/moments.js";

/** The amounts whose unit stands in the description and not in the name, by path with `*` for an index. */
const describedUnits = memoized(({ schema }: Tool): Map<string, string> => {
  const amounts = sitesOf(schema).filter(
    ({ name, shape }) => isNumeric(shape) && !unitOf(name) && !statedLayout(name, shape),
  );
  return new Map(
    amounts.flatMap((site) => {
      const unit = unitOf(site.name, descriptionOf(site));
      return unit ? [[anyIndex(site.path), unit] as const] : [];
    }),
  );
});

/**
 * Has a request say "250 cents" where the parameter is a bare `amount`. Without the unit, a model that sends 25000
 * may have read dollars, and could not be blamed.
 */
export function unitSayer(tools: Tool[]): (plan: Plan) => Plan {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return (plan) => {
    const tool = byName.get(plan.tool);
    const units = tool && describedUnits(tool);
    if (!units?.size) return plan;
    const notes = leavesOf(plan.asked).flatMap(([path, value]) => {
      const unit = typeof value === "number" && units.get(anyIndex(path));
      return unit ? [[path, { say: `${value} ${value === 1 ? singular(unit) : unit}` }] as const] : [];
    });
    return notes.length > 0 ? { ...plan, notes: { ...Object.fromEntries(notes), ...plan.notes } } : plan;
  };
}
