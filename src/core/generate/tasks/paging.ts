import type { JsonObject } from "../../base/json.js";
import { withValueAt } from "../../base/pointer.js";
import type { Step } from "../../domain/task.js";
import type { Row } from "../../domain/world.js";
import { isAskedBy } from "../../simulate/filters.js";
import { pageOf, pagingOf, type Page } from "../../simulate/pages.js";
import { siteWithRole } from "../../world/calls.js";
import { toolNamed, type World, type WorldTool } from "../../world/world.js";
import type { Finder } from "./finder.js";
import { callOf } from "./strategy.js";

/** A model must be able to see that there is another page, and where a cursor is needed, to get it. */
export function showsNextPage({ lookUp, picksOne }: Pick<Finder, "lookUp" | "picksOne">): boolean {
  const [paging, { result }] = [pagingOf(lookUp), lookUp.binding()];
  if (!paging || picksOne) return false;
  return (
    !result ||
    Object.values(result.pages ?? {}).some((mark) => mark === "next" || (mark !== "number" && paging.role !== "cursor"))
  );
}

/** A list with no pages may still cut its rows off at a limit, and say nothing. */
const safeWithoutPages = 20;

/** The size of a page, where a look-up is to give so many rows on so many pages. `null` where it could not show them all. */
export function pageSizeFor(lookUp: WorldTool, rows: number, pages: number): number | undefined | null {
  const limit = siteWithRole(lookUp, "limit");
  if (!pagingOf(lookUp)) return limit && rows > safeWithoutPages ? null : undefined;
  if (!showsNextPage({ lookUp, picksOne: false })) return null;
  return Math.min(Math.ceil(rows / pages), limit?.shape.maximum ?? Infinity);
}

export interface ListedPage {
  step: Step;
  rows: Row[];
}

/** Each page of each list, with the call that fetches it. `lists` are the calls for their first pages. */
export function pagesOf(lists: Step[], rows: Row[], pageSize: number | undefined, world: World): ListedPage[] {
  return lists.flatMap((first) => {
    const tool = toolNamed(world, first.tool);
    const listed = rows.filter(isAskedBy({ tool, values: first.arguments }));
    const pages: ListedPage[] = [];
    for (let values: JsonObject | undefined = first.arguments; values;) {
      const { rows: shown, next }: Page = pageOf(listed, { tool, values }, pageSize);
      pages.push({ step: callOf(tool, values), rows: shown });
      values = next === undefined ? undefined : withValueAt(first.arguments, pagingOf(tool)?.path ?? "", next);
    }
    return pages;
  });
}
