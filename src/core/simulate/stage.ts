import { groupBy } from "../base/group-by.js";
import { equal, type Json } from "../base/json.js";
import { isMoment } from "../base/moments.js";
import { withValueAt } from "../base/pointer.js";
import { asPattern } from "../base/text.js";
import { exactlyAsked, targetsOf, type Case, type CaseUser, type Request } from "../domain/case.js";
import { textOfMessage } from "../domain/message.js";
import { callOfGoal } from "../domain/task.js";
import { isEdit, isLookUp, type Row } from "../domain/world.js";
import {
  boundValuesOf,
  callsOfSteps,
  effectOf,
  ownReferencesOf,
  recordOf,
  referencesOf,
  type Reference,
  type WorldCall,
} from "../world/calls.js";
import { idsInPool, isSameId } from "../world/ids.js";
import { isSoundRow, labelKeyOf, madeRow, populationOf } from "../world/population.js";
import type { World, WorldRecord } from "../world/world.js";
import { answersQuery, queryOf } from "./filters.js";

// The rows that a trial starts with. What the request refers to is there, and allows for the request.

/** What a case asks, as far as its rows depend on that. */
export type Scene = Request & Partial<Pick<Case, "messages" | "script">>;

/** The calls that a request stands for, with a near miss as what it means, and without the values that are forbidden. */
export function requestedCallsOf(scene: Scene, world: World): WorldCall[] {
  const tool = world.tool(scene.tool ?? "");
  if (!tool) return [];
  const meant = targetsOf(scene).reduce(
    (values, { path }) => withValueAt(values, path, scene.notes?.[path]?.means),
    exactlyAsked(scene),
  );
  const others = scene.expect?.acts?.slice(1) ?? (scene.task?.goals ?? []).map(callOfGoal);
  return [...[meant, ...(scene.further ?? [])].map((values) => ({ tool, values })), ...callsOfSteps(others, world)];
}

/** A value for a field that is not this one, so that a call has something to change. */
function otherThan(value: Json, field: string, record: WorldRecord, isOnlyChange: boolean): Json {
  const known = [...(record.fields[field] ?? []), ...record.samples.map((row) => row[field] ?? null)];
  return known.find((own) => !equal(own, value)) ?? (typeof value === "boolean" ? !value : isOnlyChange ? null : value);
}

function holding(bound: Json | undefined, value: Json): Json {
  if (Array.isArray(bound)) return bound.some((own) => isSameId(own, value)) ? bound : [...bound, value];
  if (typeof value === "number") return Math.max(Number(bound) || 0, value);
  return typeof bound === "string" && /\s/.test(bound) && typeof value === "string" ? `${bound}\n${value}` : value;
}

/** The row, changed so that a call that is about it makes sense. */
export function readyFor(call: WorldCall, row: Row, record: WorldRecord): Row {
  const { expects, sets = {} } = call.tool.binding();
  const ready = { ...row, ...expects };
  const bound = boundValuesOf(call).filter(({ ref }) => ref === undefined);
  const edits = isEdit(effectOf(call))
    ? bound.filter(({ field }) => field !== undefined && !record.scope.includes(field))
    : [];
  for (const [field, value] of [
    ...Object.entries(sets),
    ...edits.map((own): [string, Json] => [`${own.field}`, own.value]),
  ])
    if (equal(ready[field], value)) ready[field] = otherThan(value, field, record, edits.length < 2);
  for (const { within, value } of boundValuesOf(call))
    if (within !== undefined) ready[within] = holding(ready[within], value);
  return ready;
}

/** What the row that a call is about belongs to. A gift card that pays for an order is of that order's customer. */
function parentOfOwnRow(call: WorldCall, parent: string, other: WorldRecord): Json | undefined {
  const [own] = ownReferencesOf(call);
  const record = own && call.tool.world.record(own.ref);
  if (!own || !record || record === other || record.samples.length === 0 || other.samples.length === 0)
    return undefined;
  const row = rowWithId(own.value, record, call.tool.world);
  const [field] = Object.entries(record.refs).find(([name, ref]) => ref === parent && !Array.isArray(row[name])) ?? [];
  const isEmbedded = Object.values(call.tool.world.record(parent).embeds).some((embed) => embed.record === other.name);
  return field !== undefined && isEmbedded ? row[field] : undefined;
}

/** The row, as one that belongs to the user and to the other rows that a call names. */
export function placedFor(call: WorldCall | undefined, row: Row, record: WorldRecord, user?: CaseUser): Row {
  const placed = { ...row };
  const references = call ? referencesOf(call) : [];
  for (const [field, parent] of Object.entries(record.refs)) {
    // An optional parameter for the field itself may well give it a new value.
    const isParent = ({ ref, path, field: own }: Reference): boolean =>
      ref === parent &&
      parent !== record.name &&
      (own === undefined || call?.tool.parameter(path).isRequired === true || isLookUp(effectOf(call as WorldCall)));
    const id =
      references.find(isParent)?.value ??
      (user?.record === parent ? user.id : call && parentOfOwnRow(call, parent, record));
    if (id !== undefined && !Array.isArray(row[field])) placed[field] = id;
  }
  for (const field of record.scope) placed[field] = call?.values[field] ?? row[field] ?? null;
  return placed;
}

/** The same text always leads to the same place in a pool. */
const placeOf = (text: string): number => [...text].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);

/** The record's own row with this ID, or else one like its others. */
export function rowWithId(id: Json, record: WorldRecord, world: World): Row {
  const population = populationOf(record, world);
  const index = placeOf(`${id as string}`);
  const own = population.find((row) => isSameId(row[record.id], id));
  return { ...(own ?? madeRow(record, index % idsInPool, id, world)), [record.id]: id };
}

/** Whether the call brings the row into being. A careful model that finds a file in the way asks before it writes. */
function makesNew(call: WorldCall, record: WorldRecord): boolean {
  const effect = recordOf(call) === record.name ? effectOf(call) : undefined;
  return effect === "create" || (effect === "replace" && record.isNamed && referencesOf(call).length === 1);
}

/** The values by which a call names what it creates. No row has these yet. */
export function newValuesOf(calls: WorldCall[], record: WorldRecord): Json[] {
  const naming = [record.id, ...record.label];
  return calls
    .filter((call) => makesNew(call, record))
    .flatMap(boundValuesOf)
    .flatMap(({ ref, field, value }) =>
      (field === undefined ? ref === record.name : naming.includes(field)) ? [value] : [],
    );
}

/** The IDs in a written request that have the form of the record's. */
function idsInText({ messages = [], script }: Scene, { ids: [example] }: WorldRecord): string[] {
  if (typeof example !== "string" || !/\d/.test(example) || /^\d+$/.test(example)) return [];
  const form = new RegExp(`(?<![\\w-])${asPattern(example).replace(/\d/g, "\\d")}(?![\\w-])`, "g");
  const request = messages.filter(({ role }) => role === "user").slice(-1);
  return [...request.map(textOfMessage), ...(script?.lines ?? [])].flatMap((text) => text.match(form) ?? []);
}

function namedRowsOf(record: WorldRecord, calls: WorldCall[], scene: Scene, world: World): Row[] {
  const { cast = {}, user } = scene;
  const named = calls.flatMap((call) => {
    const own = ownReferencesOf(call).map(({ path }) => path);
    return referencesOf(call)
      .filter(({ ref, path }) => ref === record.name && !(own.includes(path) && makesNew(call, record)))
      .map(({ path, value }) => {
        const row = placedFor(call, rowWithId(value, record, world), record, user);
        return own.includes(path) && !isLookUp(effectOf(call)) ? readyFor(call, row, record) : row;
      });
  });
  const others = [
    ...(user?.record === record.name ? [user.id] : []),
    ...(calls.length > 0 && scene.asked ? [] : idsInText(scene, record)),
  ];
  const all = [
    ...(cast[record.name] ?? []),
    ...named,
    ...others.map((id) => placedFor(calls[0], rowWithId(id, record, world), record, user)),
  ];
  return groupBy(all, (row) => `${row[record.id] as string}`).map(([first]) => first);
}

/** A look-up that is asked for finds something. */
function foundBy(call: WorldCall, row: Row, record: WorldRecord, isFirst: boolean): Row {
  const filters = boundValuesOf(call).filter(({ field, op, ref }) => field !== undefined && !ref && (isFirst || !op));
  const fitting = filters.filter(({ field = "", value, path }) => {
    const isWildcard = call.tool.parameter(path).wildcards?.includes(value);
    return !isWildcard && (isFirst || !record.label.includes(field)) && typeof value === typeof row[field];
  });
  const found = {
    ...row,
    ...Object.fromEntries(
      fitting.map(({ field = "", value, op }) => [
        field,
        op && isMoment(value) && isMoment(row[field]) ? value.slice(0, 10) + row[field].slice(10) : value,
      ]),
    ),
  };
  if (!isSoundRow(found, record, call.tool.world)) return row;
  const [label] = record.label;
  const query = queryOf(call);
  return isFirst && label !== undefined && query !== undefined && !answersQuery(found, query)
    ? { ...found, [label]: query }
    : found;
}

/** How many rows stand beside those that the request names. */
const otherRows = 5;

/** The rows of one record at the start of a trial. */
export function stagedRows(record: WorldRecord, scene: Scene, world: World): Row[] {
  const given = scene.rows?.[record.name];
  if (given) return given;
  const calls = requestedCallsOf(scene, world);
  const [call] = calls;
  const named = namedRowsOf(record, calls, scene, world);
  const taken = new Set([...named.flatMap((row) => [`${row[record.id] as string}`, labelKeyOf(row, record)])]);
  const unborn = newValuesOf(calls, record);
  const isFree = (row: Row): boolean =>
    !taken.has(`${row[record.id] as string}`) &&
    !unborn.some((value) => [record.id, ...record.label].some((field) => equal(row[field], value))) &&
    (record.samples.includes(row) || taken.size < taken.add(labelKeyOf(row, record)).size);
  const isAskedFor =
    call !== undefined && named.length === 0 && isLookUp(effectOf(call)) && recordOf(call) === record.name;
  const hasOwnRows =
    call !== undefined &&
    referencesOf(call).some(
      ({ ref, value }) =>
        ref !== scene.user?.record &&
        record.samples.some((row) => Object.keys(record.refs).some((field) => isSameId(row[field], value))),
    );
  const population = populationOf(record, world);
  // Each parent has rows of its own.
  const start =
    isAskedFor && record.samples.length === 0
      ? placeOf(
          referencesOf(call)
            .map(({ value }) => value)
            .join(),
        ) % Math.max(1, population.length)
      : 0;
  const others = [...population.slice(start), ...population.slice(0, start)]
    .filter(isFree)
    .slice(0, Math.max(otherRows, record.samples.length + 3))
    // The samples stay as their author wrote them.
    .map((row, index) =>
      record.samples.includes(row) || index % 3 === 2
        ? row
        : placedFor(hasOwnRows ? undefined : call, row, record, scene.user),
    )
    .map((row, index) =>
      isAskedFor && !record.samples.includes(row) && (index === 0 || effectOf(call) === "list")
        ? foundBy(call, row, record, index === 0)
        : row,
    );
  return [...others.slice(0, 1), ...named, ...others.slice(1)];
}
