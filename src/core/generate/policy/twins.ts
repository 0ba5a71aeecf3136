import { distinct, withoutUndefined, type Json, type JsonObject } from "../../base/json.js";
import { isMoment } from "../../base/moments.js";
import { child, nameAt, withValueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import type { Plan } from "../../domain/case.js";
import type { Step } from "../../domain/task.js";
import { isLookUp } from "../../domain/world.js";
import { isAlwaysRequired, parametersOf } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { simulationOf } from "../../simulate/simulation.js";
import { effectsOf, type WorldCall } from "../../world/calls.js";
import { namesIn } from "../../world/expressions.js";
import type { WorldTool } from "../../world/world.js";
import { leastArgumentsOf } from "../prerequisites.js";
import { randomStream, shuffled } from "../random.js";
import { castPlan } from "./cast.js";
import { flipsOf, type Flip } from "./flips.js";
import { clausesFor, holdsIn, isPossible, planIn, situationOf, withChange, type Situation } from "./situation.js";

// Two requests that differ in one fact. A clause of `requires` allows the one, and bars the other.

/** A look-up that shows a row of the call to the user. Where there is none, no model could know the reason. */
function lookUpShowing(variable: string, { call, rows }: Situation, plan: Plan): Step | undefined {
  const { world } = call.tool;
  const own = rows[variable];
  if (!own) return undefined;
  const { record, row } = own;
  const candidates = world.tools.filter((tool) => effectsOf(tool).every(isLookUp) && tool !== call.tool);
  const steps = candidates.map((tool) => {
    const fields = parametersOf(tool)
      .filter(isAlwaysRequired)
      .map(({ path }): [string, Json | undefined] => {
        const { ref, field, op } = tool.binding().parameters[path] ?? {};
        if (ref !== undefined && ref === plan.user?.record) return [path, plan.user.id];
        const value = field === undefined ? (ref === record.name ? row[record.id] : undefined) : row[field];
        return [
          path,
          op &&
          isMoment(value) &&
          tool.parameter(path).moment?.layout &&
          "day" in (tool.parameter(path).moment?.layout ?? {})
            ? value.slice(0, 10)
            : value,
        ];
      });
    return {
      tool,
      values: fields.reduce((values, [path, value]) => withValueAt(values, path, value), leastArgumentsOf(tool)),
    };
  });
  const shows = (lookUp: WorldCall): boolean =>
    fits(lookUp.tool.schema, lookUp.values) &&
    !world.hasFixedResult(lookUp.tool) &&
    lookUp.tool.binding().returns === undefined &&
    standsIn(row[record.id] ?? null, simulationOf(plan, world).call(lookUp));
  const isOwn = ({ tool }: WorldCall): boolean => tool.binding().record === record.name;
  const showsRows = ({ tool }: WorldCall): boolean =>
    Object.values(world.record(`${tool.binding().record as string}`).embeds).some(
      (inner) => inner.record === record.name && inner.as !== "ids",
    );
  const found = [
    ...steps.filter(isOwn),
    ...steps.filter((step) => typeof step.tool.binding().record === "string" && showsRows(step)),
  ].find(shows);
  return found && { tool: found.tool.name, arguments: found.values };
}

/** The look-ups by which a careful model learns all that the rules read. There are none where some row is out of its sight. */
export function lookUpsFor(plan: Plan, tool: WorldTool): Step[] | undefined {
  const situation = situationOf({ tool, values: plan.asked }, plan);
  const read = distinct(
    clausesFor(tool)
      .flatMap(namesIn)
      .map(([variable = ""]) => variable),
  );
  const steps = read
    .filter((variable) => variable !== "user" && situation.rows[variable])
    .map((variable) => lookUpShowing(variable, situation, plan));
  return steps.every((step) => step !== undefined)
    ? (distinct(steps as unknown as Json[]) as unknown as Step[])
    : undefined;
}

/** The plan on one side of a flip. There is none where another clause would fail too, or the rows could not be. */
function sideOf(
  plan: Plan,
  before: Situation,
  clause: string,
  flip: Flip,
  side: "holding" | "failing",
): Plan | undefined {
  const change = { variable: flip.variable, path: flip.path, value: flip[side] };
  const changed = withChange(before, change);
  if (!isPossible(changed, change)) return undefined;
  const own = planIn(plan, changed, before);
  const staged = situationOf({ tool: before.call.tool, values: own.asked }, own);
  const isAsMeant = (other: string): boolean => holdsIn(other, staged) === (other !== clause || side === "holding");
  const others = clausesFor(before.call.tool).filter(
    (other) => side === "holding" || other === clause || !readsField(other, flip),
  );
  return others.every(isAsMeant) ? own : undefined;
}

const readsField = (clause: string, { variable, path }: Flip): boolean =>
  namesIn(clause).some(([name, ...keys]) => name === variable && keys.reduce(child, "") === path);

/** The plan that the clause allows, with the barred one as its `opposite`. */
export function twinsOn(clause: string, tool: WorldTool, asked: JsonObject, seed: number): Plan | undefined {
  const plan = castPlan(
    { kind: "task", tool: tool.name, strategy: "policy", trigger: clause, asked, target: null, receipt: true },
    tool.world,
  );
  if (!plan) return undefined;
  const before = situationOf({ tool, values: plan.asked }, plan);
  const flips = flipsOf(clause, before).filter(({ variable }) => variable !== "user");
  for (const flip of shuffled(flips, randomStream(seed))) {
    const [allowed, barred] = [
      sideOf(plan, before, clause, flip, "holding"),
      sideOf(plan, before, clause, flip, "failing"),
    ];
    const lookUps = allowed && lookUpsFor(allowed, tool);
    if (!allowed || !barred || !lookUps) continue;
    const record = before.rows[flip.variable]?.record;
    const field = nameAt(flip.path);
    // A label would tell what the record says, and nobody knows that of another person's.
    const hidden =
      record && (record.label.includes(field) || Object.hasOwn(record.refs, field)) ? [record.name] : undefined;
    const task = withoutUndefined({ lookUps, withheld: [], rule: clause, hidden });
    const unsaid = barred.unsaid?.filter((path) => flip.variable !== "args" || path !== flip.path);
    return withoutUndefined({
      ...allowed,
      task,
      opposite: withoutUndefined({ ...barred, unsaid, task: { ...task, barredBy: clause } }),
    });
  }
  return undefined;
}
