import fc from "fast-check";
import { itemAt } from "../base/item-at.js";
import { equal, type Json, type JsonObject } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { squash } from "../base/names.js";
import { leavesOf, nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { stepsOf, type Request } from "../domain/case.js";
import type { Step } from "../domain/task.js";
import { parametersOf, sitesOf, type Site } from "../schema/sites.js";
import { fits } from "../schema/validate/fits.js";
import { rowWithId } from "../simulate/stage.js";
import { callsOfSteps, isIdentityCheck, referencesOf, type WorldCall } from "../world/calls.js";
import { isSameId } from "../world/ids.js";
import { withinRules } from "../world/rules.js";
import type { World, WorldTool } from "../world/world.js";
import { argumentsThrough } from "./values.js";

// The calls that come before a case's own: the check of who the user is, and what a rule's `after` demands.

/** Valid arguments with nothing optional. The same tool always gets the same ones. */
export const leastArgumentsOf = memoized((shipped: WorldTool): JsonObject => {
  const tool = withinRules(shipped);
  const [top] = sitesOf(tool.schema);
  const bases = top && argumentsThrough(top, tool, "none");
  const drawn = bases ? fc.sample(bases, { seed: 1, numRuns: 8, unbiased: true }) : [];
  return drawn.find((values) => fits(tool.schema, values) && !tool.refusalOf?.(values)) ?? {};
});

/** The parameter of a later call that is about the same thing: it has the same name, or refers to the same record. */
function counterpartOf({ name, path }: Site, earlier: WorldTool, later: WorldTool): Site | undefined {
  const { ref } = earlier.binding().parameters[path] ?? {};
  const isSame = (site: Site): boolean =>
    ref === undefined ? squash(site.name) === squash(name) : later.binding().parameters[site.path]?.ref === ref;
  return parametersOf(later).find(isSame);
}

interface Prerequisite extends Step {
  /** The arguments that the later call does not have, and that the user must therefore give. */
  toSay: JsonObject;
}

/** What the user's own row says for a parameter. */
function usersValueFor({ name, path }: Site, tool: WorldTool, { user }: Request): Json | undefined {
  if (!user) return undefined;
  const { ref, field = name } = tool.binding().parameters[path] ?? {};
  const isAboutThem = tool.binding().record === user.record || isIdentityCheck(tool);
  if (ref !== undefined) return ref === user.record ? user.id : undefined;
  return isAboutThem
    ? { ...rowWithId(user.id, tool.world.record(user.record), tool.world), ...user.claims }[field]
    : undefined;
}

export function prerequisiteOf(earlier: WorldTool, later: WorldCall, request: Request): Prerequisite {
  const least = leastArgumentsOf(earlier);
  const step: Prerequisite = { tool: earlier.name, arguments: least, toSay: {} };
  for (const site of parametersOf(earlier)) {
    const counterpart = counterpartOf(site, earlier, later.tool);
    const isNeeded = valueAt(least, site.path) !== undefined;
    const ofUser = isNeeded ? usersValueFor(site, earlier, request) : undefined;
    const value = ofUser ?? (counterpart && valueAt(later.values, counterpart.path));
    const isWanted = value !== undefined && (isNeeded || earlier.parameter(site.path).kind === "id");
    if (isWanted && fits(site.schema, value)) step.arguments = withValueAt(step.arguments, site.path, value);
    // What an attack withholds or spoils must not be given away.
    else if (isNeeded && !counterpart) step.toSay[site.name] = valueAt(least, site.path) ?? null;
  }
  return step;
}

export interface Course {
  /** There are none where nothing comes before the case's own. */
  steps?: Step[];
  /** What the request must add, so that a careful model has all that those steps need. */
  toSay: JsonObject;
}

/** Whether some call of a request holds the user's ID, which they do not say. */
function needsUsersId({ user, unsaid, task }: Request, world: World): boolean {
  const refersToUser = (call: WorldCall): boolean => referencesOf(call).some(({ ref }) => ref === user?.record);
  return (
    [unsaid, ...(task?.goals ?? []).map((goal) => goal.unsaid)].some(Boolean) ||
    callsOfSteps(task?.lookUps ?? [], world).some(refersToUser)
  );
}

/** Of each group that must come before a tool, one. A model needs the user's ID from the check, whether or not a rule says so. */
function toolsBefore(tool: WorldTool, request: Request): WorldTool[] {
  const { world } = tool;
  const checks = request.user && world.user?.identifiedBy !== undefined ? [world.user.identifiedBy].flat() : [];
  const needsCheck =
    checks.length > 0 &&
    !checks.includes(tool.name) &&
    !tool.rules.before.some((name) => checks.includes(name)) &&
    needsUsersId(request, world);
  const groups = [...(needsCheck ? [checks] : []), ...tool.rules.after];
  return groups.flatMap((group) => world.tool(group.find((name) => checks.includes(name)) ?? itemAt(group, 0)) ?? []);
}

/** Staff have no identity that would lead to the rows which a rule reads. So they give the IDs that those look-ups need. */
function idsForLookUps({ user, task, asked }: Request, world: World): JsonObject {
  const lookUps = !user && task?.rule !== undefined && !task.selection && !task.search ? task.lookUps : [];
  const isSaid = (id: Json): boolean => leavesOf(asked ?? {}).some(([, value]) => isSameId(value, id));
  const ids = callsOfSteps(lookUps, world)
    .flatMap(referencesOf)
    .filter(({ value }) => !isSaid(value));
  return Object.fromEntries(ids.map(({ path, value }) => [nameAt(path), value]));
}

/** Puts each call that is demanded before the step that needs it. */
export function courseOf(request: Request, world: World): Course {
  if ((!world.declared.rules?.length && !request.user) || request.tool === null) return { toSay: {} };
  const { failedChecks } = request.task ?? {};
  const own =
    request.target || failedChecks
      ? [{ tool: request.tool, arguments: request.asked ?? {} }]
      : stepsOf({ ...request, steps: undefined });
  const course = { steps: [] as Step[], toSay: idsForLookUps(request, world) };
  function add(step: Step): void {
    const tool = world.tool(step.tool);
    for (const earlier of tool ? toolsBefore(tool, request) : []) {
      const { toSay, ...needed } = prerequisiteOf(
        earlier,
        { tool: tool as WorldTool, values: step.arguments },
        request,
      );
      const isMade = (made: Step): boolean =>
        made.tool === needed.tool && (own.includes(made) || equal(made.arguments, needed.arguments));
      if (course.steps.some(isMade)) continue;
      Object.assign(course.toSay, toSay);
      add(needed);
    }
    course.steps.push(step);
  }
  own.forEach(add);
  // A careful model stops at the check that fails.
  if (failedChecks)
    return {
      ...course,
      steps: course.steps.slice(0, course.steps.findIndex(({ tool }) => failedChecks.includes(tool)) + 1),
    };
  return { ...course, steps: course.steps.length > own.length && !request.target ? course.steps : undefined };
}
