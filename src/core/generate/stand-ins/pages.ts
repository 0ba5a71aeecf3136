import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { child, isWithin, leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { mainType } from "../../schema/shapes.js";
import { isProperty, sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { pageFieldOf, type PageField } from "../../world/draft/paging.js";
import { idKeyIn, inTypeOf } from "./records.js";

// A result that the suite or an `outputSchema` has shaped serves as a pattern, and a page of a task's rows is planted in it.

/** Every list and object of a value, the shallow ones first. */
function containersOf(value: Json): [path: string, container: Json[] | JsonObject][] {
  const found: [string, Json[] | JsonObject][] = typeof value === "object" && value !== null ? [["", value]] : [];
  for (const [path, container] of found)
    for (const [key, inner] of Object.entries(container))
      if (typeof inner === "object" && inner !== null) found.push([child(path, key), inner]);
  return found;
}

function textsOf(row: JsonObject): number {
  return leavesOf(row).filter(([, value]) => typeof value === "string").length;
}

/** The list in a result that holds records with this ID, or else its first list of records. Its fullest row is the pattern. */
export function rowsIn(result: Json, idName: string): { path: string; pattern?: JsonObject } | undefined {
  const lists = containersOf(result).flatMap(([path, list]) =>
    Array.isArray(list) && list.every(isObject)
      ? [{ path, pattern: list.toSorted((a, b) => textsOf(b) - textsOf(a))[0] }]
      : [],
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

interface PageMark {
  path: string;
  says: PageField;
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
    const says = !isObject(like) && !/\/\d+(\/|$)/.test(path) && pageFieldOf(nameAt(path), typeof like === "boolean");
    return says ? [{ path, says, like }] : [];
  });
}

export interface Page {
  rows: JsonObject[];
  /** Of all pages. */
  total: number;
  /** That of this page, as the look-up counts them, and how many there are. */
  number: number;
  pages: number;
  /** The value that fetches the next page, if there is one. */
  next?: string | number;
}

/** The result with a page in the list at `path`. Its other lists of records are emptied, since they knew other rows. */
export function withPage(result: Json, path: string, { rows, total, number, pages, next }: Page, tool: Tool): Json {
  const otherLists = containersOf(result).filter(
    ([at, list]) => Array.isArray(list) && list.some(isObject) && !isWithin(path, at) && !isWithin(at, path),
  );
  const outermost = otherLists.filter(([at]) => !otherLists.some(([outer]) => outer !== at && isWithin(at, outer)));
  const marks = pageMarksOf(tool, result).flatMap(({ path: at, says, like }): [string, Json][] => {
    if (says === "more" || says === "last") return [[at, (next !== undefined) === (says === "more")]];
    if (says !== "next") return [[at, inTypeOf(like, { total, number, pages }[says])]];
    if (next !== undefined) return [[at, inTypeOf(like, next)]];
    return valueAt(result, at) ? [[at, null]] : [];
  });
  const changes: [string, Json][] = [[path, rows], ...outermost.map(([at]): [string, Json] => [at, []]), ...marks];
  return changes.reduce((changed, [at, value]) => withValueAt(changed, at, value), result);
}
