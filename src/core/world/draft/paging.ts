import type { JsonObject } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { valueAt } from "../../base/pointer.js";
import { isNumeric } from "../../schema/shapes.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { statedDefault } from "./stated.js";

/** How a look-up is asked for more rows. */
export interface Paging {
  style: "page" | "offset" | "cursor";
  site: Site;
  /** The parameter that sets the size of a page. */
  limit?: Site;
}

const spaced = (name: string): string => wordsOf(name).join(" ");

function styleOf({ name, shape }: Site): Paging["style"] | undefined {
  if (isNumeric(shape)) {
    if (/^page( number| num| index)?$/.test(spaced(name))) return "page";
    return /^(offset|skip|start (at|index))$/.test(spaced(name)) ? "offset" : undefined;
  }
  const isCursor = name === "after" && /cursor/i.test(shape.description ?? "");
  return isCursor || /\b(cursor|(page|continuation|next) token)$/.test(spaced(name)) ? "cursor" : undefined;
}

export function pagingOf({ schema }: Tool): Paging | undefined {
  const sites = sitesOf(schema);
  const limit = sites.find(({ name }) => /^(limit|per page|page size|max results|count|first)$/.test(spaced(name)));
  return sites.flatMap((site) => {
    const style = styleOf(site);
    return style ? [{ style, site, limit }] : [];
  })[0];
}

const secondCursor = "cGFnZToy";

export function firstPageNumber({ style, site: { shape } }: Paging): number {
  if (style !== "page") return 1;
  return statedDefault(shape) === 0 || (shape.minimum === 0 && statedDefault(shape) !== 1) ? 0 : 1;
}

/** The value that fetches the second page, after a first one of `rows` rows. */
export function secondPageValue(paging: Paging, rows: number): string | number {
  return { page: firstPageNumber(paging) + 1, offset: rows, cursor: secondCursor }[paging.style];
}

/** Which page a call asks for, from 0. Any offset is taken to ask for the second. */
export function pageAskedFor(paging: Paging, values: JsonObject): number {
  const { style, site } = paging;
  const given = valueAt(values, site.path);
  if (style === "cursor") return Number(given === secondCursor);
  if (typeof given !== "number") return 0;
  return Math.max(0, style === "page" ? given - firstPageNumber(paging) : Math.sign(given));
}

/** Whether a call asks for a larger page than the usual one, which holds `rows` rows unless the schema says otherwise. */
export function asksForLargerPage({ limit }: Paging, values: JsonObject, rows: number): boolean {
  return limit !== undefined && Number(valueAt(values, limit.path)) > Number(statedDefault(limit.shape) ?? rows);
}

/**
 * What a field of a result says about paging: that there is `more` or that this is the `last`, how to get the `next`
 * page, the `number` of this one, or how many `pages` and rows (`total`) there are.
 */
export type PageField = "more" | "last" | "next" | "number" | "pages" | "total";

const switches: [PageField, RegExp][] = [
  ["more", /\b(more|next)\b/],
  ["last", /^(is )?last( page)?$/],
];
const otherFields: [PageField, RegExp][] = [
  ["next", /^(next\b|(end )?cursor$|continuation)/],
  ["number", /^(current )?page( number)?$/],
  ["pages", /^(total pages|page count|pages|last page)$/],
  ["total", /^(count|total( (count|results|items))?)$/],
];

export function pageFieldOf(name: string, isSwitch: boolean): PageField | undefined {
  return (isSwitch ? switches : otherFields).find(([, pattern]) => pattern.test(spaced(name)))?.[0];
}
