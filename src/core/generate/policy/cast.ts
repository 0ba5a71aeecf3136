import { itemAt } from "../../base/item-at.js";
import { distinct, withoutUndefined, type Json, type JsonObject } from "../../base/json.js";
import { anyIndex, child, isWithin, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import { targetsOf, type Plan } from "../../domain/case.js";
import { filtersOf } from "../../simulate/filters.js";
import { requestedCallsOf, rowWithId } from "../../simulate/stage.js";
import { referencesOf, type WorldCall } from "../../world/calls.js";
import { inTypeOf, isSameId } from "../../world/ids.js";
import { populationOf } from "../../world/population.js";
import type { World, WorldRecord, WorldTool } from "../../world/world.js";
import { fieldsIn, flipsOf, knownValuesOf } from "./flips.js";
import {
  clausesFor,
  holdsIn,
  isPossible,
  planIn,
  situationOf,
  withChange,
  type Change,
  type Situation,
} from "./situation.js";

// A request is made by someone, about rows of their own, and keeps to the rules.

/** The user is whoever the request is about already: the row that it names, or the owner of one. */
function userFor({ asked, tool: name }: Plan, record: WorldRecord, world: World): Json {
  const tool = world.tool(name);
  const population = populationOf(record, world);
  const owners = (tool ? referencesOf({ tool, values: asked }) : []).flatMap(({ ref, value }) => {
    const own = world.record(ref);
    const [field] = Object.entries(own.refs).find(([, parent]) => parent === record.name) ?? [];
    return ref === record.name ? [value] : field === undefined ? [] : [rowWithId(value, own, world)[field] ?? null];
  });
  const known = owners.find((id) => population.some((row) => isSameId(row[record.id], id)));
  return known ?? itemAt(population, JSON.stringify(asked).length % population.length)[record.id] ?? null;
}

/** Where the user is a row, their request holds their own ID. They do not say it, if a check of their identity gives it. */
export function withUser(plan: Plan, world: World, id?: Json): Plan {
  const tool = world.tool(plan.tool);
  if (!world.user || plan.user) return plan;
  const record = world.record(world.user.record);
  const user = { record: record.name, id: id ?? userFor(plan, record, world) };
  const isFixed = (path: string): boolean =>
    targetsOf(plan).some((target) => isWithin(path, target.path)) || plan.notes?.[path] !== undefined;
  const [first] = tool
    ? referencesOf({ tool, values: plan.asked }).filter(({ ref, path }) => ref === record.name && !isFixed(path))
    : [];
  const isCheck = [world.user.identifiedBy].flat().includes(plan.tool);
  const row = rowWithId(user.id, record, world);
  const identity = tool && isCheck ? filtersOf({ tool, values: plan.asked }).filter(({ path }) => !isFixed(path)) : [];
  const asOwn = (values: JsonObject): JsonObject =>
    identity.reduce(
      (own, { path, field = "" }) => withValueAt(own, path, row[field] ?? valueAt(own, path)),
      first ? withValueAt(values, first.path, inTypeOf(first.value, user.id)) : values,
    );
  const unsaid = first && world.user.identifiedBy !== undefined ? [first.path] : undefined;
  return withoutUndefined({ ...plan, user, asked: asOwn(plan.asked), further: plan.further?.map(asOwn), unsaid });
}

/** The changes that give a row all the fields of another, but for what it refers to. A row that is mended so stays plausible. */
function likeOtherRows(variable: string, { rows, call }: Situation): Change[][] {
  const { record } = rows[variable] ?? {};
  if (!record || variable === "user" || record.samples.length === 0) return [];
  const isOwn = (field: string): boolean =>
    field === record.id || record.scope.includes(field) || Object.hasOwn(record.refs, field);
  return populationOf(record, call.tool.world).map((other) =>
    Object.entries(other).flatMap(([field, value]) =>
      isOwn(field) ? [] : [{ variable, path: child("", field), value }],
    ),
  );
}

/** The situation, changed so that a clause holds and no other fails: by a row like another, a usual value, or one at the bound. */
function mended(
  clause: string,
  situation: Situation,
  isFixed: (field: Omit<Change, "value">) => boolean,
): Situation | undefined {
  const holding = clausesFor(situation.call.tool).filter((other) => holdsIn(other, situation));
  const usual = fieldsIn(clause, situation).flatMap((field) =>
    knownValuesOf(field, situation).map((value) => ({ ...field, value })),
  );
  const atBound = (): Change[] =>
    flipsOf(clause, situation).map(({ holding: value, ...field }) => ({ ...field, value }));
  const wholeRows = distinct(fieldsIn(clause, situation).map(({ variable }) => variable)).flatMap((variable) =>
    likeOtherRows(variable, situation),
  );
  const isMended = (changed: Situation, changes: Change[]): boolean =>
    [clause, ...holding].every((own) => holdsIn(own, changed)) &&
    changes.every((change) => isPossible(changed, change));
  const firstMended = (options: Change[][]): Situation | undefined => {
    for (const changes of options.filter((own) => !own.some(isFixed))) {
      const changed = changes.reduce(withChange, situation);
      if (isMended(changed, changes)) return changed;
    }
    return undefined;
  };
  // Where another row would do and this one cannot become like it, another request is better than an odd row.
  if (wholeRows.some((changes) => isMended(changes.reduce(withChange, situation), changes)))
    return firstMended(wholeRows);
  return firstMended(usual.map((change) => [change])) ?? firstMended(atBound().map((change) => [change]));
}

/** What the request says in a way of its own, and what tells a row from its twins. */
export function fixedIn(plan: Plan, situation: Situation): (field: Omit<Change, "value">) => boolean {
  const { notes = {}, task, firstSaid } = plan;
  const paths = [
    ...Object.keys(notes),
    ...targetsOf(plan).map(({ path }) => path),
    ...(task?.withheld ?? []),
    ...(firstSaid ? [firstSaid.path] : []),
  ];
  return ({ variable, path }) => {
    if (variable === "args")
      return paths.some((own) => isWithin(path, own)) || referencesOf(situation.call).some((own) => own.path === path);
    return (
      situation.rows[variable]?.record.name === task?.search?.record &&
      Object.hasOwn(task?.search?.sought ?? {}, nameAt(path))
    );
  };
}

/** The plan, with rows and values for which each `requires` holds. There is none where no such were found. */
export function withinRequirements(given: Plan, world: World): Plan | undefined {
  let plan = given;
  for (const index of requestedCallsOf(given, world).keys()) {
    const before = situationOf(itemAt(requestedCallsOf(plan, world), index), plan);
    let situation: Situation | undefined = before;
    for (const clause of clausesFor(before.call.tool))
      if (situation && holdsIn(clause, situation) === false)
        situation = mended(clause, situation, fixedIn(plan, before));
    if (!situation) return undefined;
    plan = withoutUndefined(planIn(plan, situation, before));
  }
  // A change of the arguments may have changed the rows that are staged for them.
  const isBarred = (call: WorldCall): boolean =>
    clausesFor(call.tool).some((clause) => holdsIn(clause, situationOf(call, plan)) === false);
  return requestedCallsOf(plan, world).some(isBarred) ? undefined : plan;
}

/** The plan with another sample in the place of one ID in a list. A rule on a list of rows is met so, and not by changing them. */
function withOtherListed(plan: Plan, tool: WorldTool): Plan[] {
  const references = referencesOf({ tool, values: plan.asked });
  const said = [
    ...Object.keys(plan.notes ?? {}),
    ...targetsOf(plan).map(({ path }) => path),
    ...(plan.task?.withheld ?? []),
  ];
  const last = references.findLast(({ path }) => anyIndex(path) !== path && !said.some((own) => isWithin(path, own)));
  if (!last || plan.further || plan.mistakes || plan.firstSaid) return [];
  const { samples, id } = tool.world.record(last.ref);
  return samples
    .filter((row) => !references.some(({ value }) => isSameId(value, row[id])))
    .map((row) => ({ ...plan, asked: withValueAt(plan.asked, last.path, inTypeOf(last.value, row[id] ?? null)) }));
}

export function castPlan(plan: Plan, world: World): Plan | undefined {
  const own = withUser(plan, world);
  const calls = [own.asked, ...(own.further ?? [])];
  const isMoot =
    distinct(calls).length < calls.length ||
    own.unsaid?.includes(own.firstSaid?.path ?? "") ||
    (own.unsaid && own.remark && !own.task && own.trigger === "near-twin");
  const tool = world.tool(plan.tool);
  if (isMoot) return undefined;
  if (!tool || clausesFor(tool).length === 0) return own;
  return withOtherListed(own, tool).reduce(
    (found, other) => found ?? withinRequirements(other, world),
    withinRequirements(own, world),
  );
}
