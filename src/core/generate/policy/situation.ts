import { distinct, equal, isObject, type Json, type JsonObject } from "../../base/json.js";
import { leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import type { Plan } from "../../domain/case.js";
import type { Row } from "../../domain/world.js";
import { referencesOf } from "../../world/calls.js";
import { fits } from "../../schema/validate/fits.js";
import { simulationOf } from "../../simulate/simulation.js";
import type { Scene } from "../../simulate/stage.js";
import type { Reference, WorldCall } from "../../world/calls.js";
import { variablesOf } from "../../world/conversation.js";
import { clausesOf, holds, type Variables } from "../../world/expressions.js";
import { isSameId } from "../../world/ids.js";
import { isSoundRow } from "../../world/population.js";
import type { WorldRecord, WorldTool } from "../../world/world.js";

// All that a rule's expression sees of one call.

export interface NamedRow {
  record: WorldRecord;
  row: Row;
}

export interface Situation {
  call: WorldCall;
  /** By the name of its variable, `user` too. */
  rows: Record<string, NamedRow>;
  /** The variables that are lists of rows. */
  lists: Variables;
}

/** One field of a variable, with a value for it. */
export interface Change {
  variable: string;
  path: string;
  value: Json;
}

export function situationOf(call: WorldCall, scene: Scene): Situation {
  const { world } = call.tool;
  const { tables } = simulationOf(scene, world);
  const variables = variablesOf(call, (record, id) => tables.find(record, id, call.values));
  const named = [
    ...referencesOf(call).map(({ ref, as }) => [as ?? ref, ref]),
    ...(scene.user ? [["user", scene.user.record]] : []),
  ];
  const all: Variables = { ...variables, user: scene.user && tables.find(scene.user.record, scene.user.id) };
  const rows = (named as [string, string][]).flatMap(([name, record]) => {
    const row = all[name];
    return isObject(row) ? [[name, { record: world.record(record), row }] as const] : [];
  });
  return {
    call,
    rows: Object.fromEntries(rows),
    lists: Object.fromEntries(Object.entries(all).filter(([, own]) => Array.isArray(own))),
  };
}

export function variablesIn({ call, rows, lists }: Situation): Variables {
  return {
    ...lists,
    ...Object.fromEntries(Object.entries(rows).map(([name, { row }]) => [name, row])),
    args: call.values,
  };
}

export function holdsIn(clause: string, situation: Situation): boolean | undefined {
  return holds(clause, variablesIn(situation), situation.call.tool.world);
}

/** The argument that names the row of a variable. */
export function referenceTo(variable: string, { call }: Situation): Reference | undefined {
  return referencesOf(call).find(({ ref, as }) => (as ?? ref) === variable);
}

/** An argument that names a row gives that row its ID. */
function withArgument(situation: Situation, path: string, value: Json): Situation {
  const { call, rows } = situation;
  const { ref, as: variable = ref ?? "" } = call.tool.binding().parameters[path] ?? {};
  const named = rows[variable];
  const renamed = named && { [variable]: { ...named, row: { ...named.row, [named.record.id]: value } } };
  return {
    ...situation,
    call: { ...call, values: withValueAt(call.values, path, value) },
    rows: { ...rows, ...renamed },
  };
}

/** One row may stand under two names, as `patient` and as `user`. */
export function withChange(situation: Situation, { variable, path, value }: Change): Situation {
  const { rows } = situation;
  if (variable === "args") return withArgument(situation, path, value);
  const before = rows[variable]?.row;
  const after = before && withValueAt(before, path, value);
  const changed = Object.entries(rows).map(
    ([name, own]) => [name, after && own.row === before ? { ...own, row: after } : own] as const,
  );
  return { ...situation, rows: Object.fromEntries(changed) };
}

/** Whether its rows could be, and its call keeps to the schema wherever it has a value. */
export function isPossible(situation: Situation, { variable, path, value }: Change): boolean {
  const { call, rows } = situation;
  if (variable === "args") return call.tool.parameter(path).shapes.some((shape) => fits(shape, value));
  return Object.values(rows).every(({ row, record }) => isSoundRow(row, record, call.tool.world));
}

/** The clauses of all the rules on a tool. */
export function clausesFor({ rules }: WorldTool): string[] {
  return distinct(rules.all.flatMap(({ requires }) => (requires === undefined ? [] : clausesOf(requires))));
}

/** The plan, with the call and the rows of a situation. */
export function planIn(plan: Plan, { call, rows }: Situation, before: Situation): Plan {
  // A row with another ID is another row, which is staged as any is.
  const changed = Object.entries(rows).filter(([name, { row, record }]) => {
    const earlier = before.rows[name]?.row;
    return row !== earlier && isSameId(row[record.id], earlier?.[record.id]);
  });
  const withRow = (sofar: Plan, { record: { name, id }, row }: NamedRow): Plan => {
    const isOther = (other: Row): boolean => !isSameId(other[id], row[id]);
    const whole = sofar.rows?.[name];
    if (whole)
      return { ...sofar, rows: { ...sofar.rows, [name]: whole.map((other) => (isOther(other) ? other : row)) } };
    return { ...sofar, cast: { ...sofar.cast, [name]: [...(sofar.cast?.[name] ?? []).filter(isOther), row] } };
  };
  const moved = leavesOf(call.values).filter(([path, value]) => !equal(valueAt(before.call.values, path), value));
  const isOwn = (values: JsonObject): boolean =>
    leavesOf(before.call.values).every(
      ([path, value]) => isSameId(valueAt(values, path), value) || equal(valueAt(values, path), value),
    );
  const adjusted = (values: JsonObject): JsonObject =>
    moved.reduce((own, [path, value]) => withValueAt(own, path, value), values);
  const further = plan.further?.map((values) => (isOwn(values) ? adjusted(values) : values));
  const asked = plan.further && !isOwn(plan.asked) ? plan.asked : adjusted(plan.asked);
  return changed.map(([, own]) => own).reduce(withRow, { ...plan, asked, further });
}
