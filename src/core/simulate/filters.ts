import { groupBy } from "../base/group-by.js";
import { equal, type Json } from "../base/json.js";
import { instantOf, isDay, isMoment } from "../base/moments.js";
import { squash } from "../base/names.js";
import { anyIndex, leavesOf, valueAt } from "../base/pointer.js";
import type { Operator, Row } from "../domain/world.js";
import { parametersOf, type Site } from "../schema/sites.js";
import { boundValuesOf, effectOf, type BoundValue, type WorldCall } from "../world/calls.js";

// Which rows a look-up asks for.

/** The words that a call searches for, if it searches. */
export function queryOf({ tool, values }: WorldCall): string | undefined {
  const isQuery = ({ path }: Site): boolean =>
    tool.parameter(path).kind === "query" && !tool.binding().parameters[path];
  const [query] = parametersOf(tool).flatMap((site) => (isQuery(site) ? (valueAt(values, site.path) ?? []) : []));
  return typeof query === "string" && /[\p{L}\p{N}]/u.test(query) ? query : undefined;
}

/** How many of a query's words a row has. */
export function wordsFoundIn(row: Row, query: string): number {
  const text = leavesOf(row)
    .map(([, value]) => (typeof value === "object" ? "" : `${value}`))
    .join(" ")
    .toLowerCase();
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => word.length > 2);
  return (telling.length > 0 ? telling : words).filter((word) => text.includes(word)).length;
}

/** A search finds a row that has any of its words. So it finds near twins, and no search syntax stands in its way. */
export const answersQuery = (row: Row, query: string): boolean => wordsFoundIn(row, query) > 0;

/** Negative where the row's value is the smaller. A day holds all its instants. There is none for values of two sorts. */
function orderOf(held: Json, given: Json, now: string | undefined): number | undefined {
  if (typeof held === "number" && typeof given === "number") return held - given;
  if (!isMoment(held) || !isMoment(given)) return undefined;
  const [a, b] = isDay(given) || isDay(held) ? [held.slice(0, 10), given.slice(0, 10)] : [held, given];
  return instantOf(a, now) - instantOf(b, now);
}

const byOrder: Record<Operator, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** A list of rows is searched by a part of a name. One row is picked by the whole. */
function isMatch(held: Json, given: Json, isByPart: boolean): boolean {
  if (Array.isArray(held)) return held.some((item) => isMatch(item, given, isByPart));
  if (Array.isArray(given)) return given.length === 0 || given.some((item) => isMatch(held, item, isByPart));
  if (typeof held === "object" || typeof given === "object") return equal(held, given);
  const [text, sought] = [squash(`${held}`), squash(`${given}`)];
  return isByPart ? text.includes(sought) : text === sought;
}

function passes(row: Row, { field = "", op = "==", value, path, ref }: BoundValue, call: WorldCall): boolean {
  const { kind, wildcards } = call.tool.parameter(path);
  const held = row[field];
  if (held === undefined || value === "" || wildcards?.includes(value)) return true;
  const order = orderOf(held, value, call.tool.world.now);
  if (order !== undefined) return byOrder[op](order);
  if (op !== "==" && op !== "!=") return true;
  const isByPart = ref === undefined && kind !== "value" && kind !== "id" && effectOf(call) === "list";
  return isMatch(held, value, isByPart) === (op === "==");
}

export function filtersOf(call: WorldCall): BoundValue[] {
  return boundValuesOf(call).filter(({ field }) => field !== undefined);
}

/** Returns the test of whether a row passes each filter of a look-up, and answers its query. */
export function isAskedBy(call: WorldCall): (row: Row) => boolean {
  const query = queryOf(call);
  const byPlace = groupBy(filtersOf(call), ({ path }) => anyIndex(path));
  return (row) =>
    byPlace.every((own) => own.some((filter) => passes(row, filter, call))) &&
    (query === undefined || answersQuery(row, query));
}
