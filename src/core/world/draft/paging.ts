import { wordsOf } from "../../base/names.js";
import type { PageMark, Role } from "../../domain/world.js";
import type { Schema } from "../../schema/schema.js";
import { isNumeric } from "../../schema/shapes.js";

const spaced = (name: string): string => wordsOf(name).join(" ");

/** What a parameter has to do with the pages of a list, if anything. */
export function pagingRoleOf(name: string, shape: Schema): Role | undefined {
  const words = spaced(name);
  if (isNumeric(shape)) {
    if (/^page( number| num| index)?$/.test(words)) return "page";
    if (/^(limit|per page|page size|max (results|records|items)|first)$/.test(words)) return "limit";
    return /^(offset|skip|start (at|index))$/.test(words) ? "offset" : undefined;
  }
  const isCursor = name === "after" && /cursor/i.test(shape.description ?? "");
  return isCursor || /\b(cursor|(page|continuation|next) token)$/.test(words) ? "cursor" : undefined;
}

const switches: [PageMark, RegExp][] = [
  ["more", /\b(more|next)\b/],
  ["last", /^(is )?last( page)?$/],
];

const otherFields: [PageMark, RegExp][] = [
  ["next", /^(next\b|(end )?cursor$|continuation)/],
  ["number", /^(current )?page( number)?$/],
  ["pages", /^(total pages|page count|pages|last page)$/],
  ["total", /^(count|total( (count|results|items))?)$/],
];

/** What a field of a result says about its pages, if anything. */
export function pageMarkOf(name: string, isSwitch: boolean): PageMark | undefined {
  return (isSwitch ? switches : otherFields).find(([, pattern]) => pattern.test(spaced(name)))?.[0];
}
