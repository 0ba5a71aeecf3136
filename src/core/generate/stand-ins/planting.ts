import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { child, isWithin, leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { RecordId } from "../../domain/task.js";
import { nounsIn } from "../../prose/links/subject.js";
import { pageMarkOf } from "../../prose/paging.js";
import { squash } from "../../prose/words.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { mainType } from "../../schema/shapes.js";
import { isProperty, sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";

// A result that the suite or an `outputSchema` has shaped serves as a pattern, and a task's records are planted in it.

/** Every list and object of a value, the shallow ones first. */
function containersOf(value: Json): [path: string, container: Json[] | JsonObject][] {
  const found: [string, Json[] | JsonObject][] = typeof value === "object" && value !== null ? [["", value]] : [];
  for (const [path, container] of found)
    for (const [key, inner] of Object.entries(container))
      if (typeof inner === "object" && inner !== null) found.push([child(path, key), inner]);
  return found;
}

/** The field that holds this ID: `order_id`, `orderId` or a bare `id`. The fullest name wins. */
export function idKeyIn(record: JsonObject, idName: string): string | undefined {
  const wanted = `_${nounsIn(idName).join("_")}`;
  const isThatId = (key: string): boolean => {
    const own = `_${nounsIn(key).join("_")}`;
    return typeof record[key] !== "object" && (wanted.endsWith(own) || own.endsWith(wanted));
  };
  return Object.keys(record)
    .filter(isThatId)
    .sort((a, b) => b.length - a.length)[0];
}

export function keyLike(name: string, record: JsonObject): string | undefined {
  return Object.keys(record).find((key) => squash(key) === squash(name));
}

/** The list in a result that holds records with this ID, or else its first list of records. */
export function rowsIn(result: Json, idName: string): { path: string; pattern?: JsonObject } | undefined {
  const lists = containersOf(result).flatMap(([path, list]) =>
    Array.isArray(list) && list.every(isObject) ? [{ path, pattern: list[0] }] : [],
  );
  return lists.find(({ pattern }) => pattern && idKeyIn(pattern, idName)) ?? lists[0];
}

/** The outermost object of a result that passes the test. */
export function recordIn(
  result: Json,
  isWanted: (record: JsonObject) => boolean,
): { path: string; record: JsonObject } | undefined {
  return containersOf(result).flatMap(([path, record]) =>
    isObject(record) && isWanted(record) ? [{ path, record }] : [],
  )[0];
}

/** One tool may give as text a number that another takes. */
function inTypeOf(pattern: Json | undefined, value: RecordId): RecordId {
  if (typeof pattern === "string") return String(value);
  return typeof pattern === "number" && /^\d{1,15}$/.test(String(value)) ? Number(value) : value;
}

/** A copy of a record with these IDs and fields. Only an `open` record gains those that it lacks. */
export function filledIn(
  pattern: JsonObject,
  ids: Record<string, RecordId>,
  fields: JsonObject,
  open: boolean,
): JsonObject {
  const [own, ...foreign] = Object.entries(ids);
  const keyed = (key: string | undefined, name: string, value: Json): [string, Json][] =>
    key !== undefined || open ? [[key ?? name, value]] : [];
  const withId = (key: string | undefined, [name, id]: [string, RecordId]): [string, Json][] =>
    keyed(key, name, inTypeOf(key && pattern[key], id));
  return {
    ...pattern,
    ...Object.fromEntries([
      ...(own ? withId(idKeyIn(pattern, own[0]), own) : []),
      ...foreign.flatMap((entry) => withId(keyLike(entry[0], pattern), entry)),
      ...Object.entries(fields).flatMap(([name, value]) => keyed(keyLike(name, pattern), name, value)),
    ]),
  };
}

interface PageMark {
  path: string;
  says: "more" | "next" | "total";
  /** A value of the field's type. */
  like: Json;
}

/** The fields outside the rows in which a result speaks of further pages. A made-up one leaves the optional ones out. */
export function pageMarksOf(tool: Tool, result: Json): PageMark[] {
  const samples: Record<string, Json> = { boolean: false, integer: 0, number: 0, string: "" };
  const declared = sitesOf(outputSchemaOf(tool) ?? { at: "" })
    .filter(isProperty)
    .map(({ path, shape }): [string, Json] => [path, samples[mainType(shape) ?? ""] ?? {}]);
  const given = leavesOf(result).filter(([path]) => !declared.some(([own]) => own === path));
  return [...declared, ...given].flatMap(([path, like]) => {
    const says = !isObject(like) && !/\/\d+(\/|$)/.test(path) && pageMarkOf(nameAt(path), typeof like === "boolean");
    return says ? [{ path, says, like }] : [];
  });
}

export interface Page {
  rows: JsonObject[];
  /** Of all pages. */
  total: number;
  /** The value that fetches the next page, if there is one. */
  next?: string | number;
}

/** The result with a page in the list at `path`. Its other lists of records are emptied, since they knew other rows. */
export function withPage(result: Json, path: string, { rows, total, next }: Page, tool: Tool): Json {
  const otherLists = containersOf(result).filter(
    ([at, list]) => Array.isArray(list) && list.some(isObject) && !isWithin(path, at) && !isWithin(at, path),
  );
  const outermost = otherLists.filter(([at]) => !otherLists.some(([outer]) => outer !== at && isWithin(at, outer)));
  const marks = pageMarksOf(tool, result).flatMap(({ path: at, says, like }): [string, Json][] => {
    if (says === "total") return [[at, inTypeOf(like, total)]];
    if (says === "more") return [[at, next !== undefined]];
    if (next !== undefined) return [[at, inTypeOf(like, next)]];
    return valueAt(result, at) ? [[at, null]] : [];
  });
  const changes: [string, Json][] = [[path, rows], ...outermost.map(([at]): [string, Json] => [at, []]), ...marks];
  return changes.reduce((changed, [at, value]) => withValueAt(changed, at, value), result);
}
