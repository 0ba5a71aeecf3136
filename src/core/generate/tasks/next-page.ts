import { withValueAt } from "../../base/pointer.js";
import { pagingOf, secondPageValue } from "../../world/draft/paging.js";
import { shuffled } from "../random.js";
import { pageMarksOf } from "../stand-ins/pages.js";
import { soughtIn } from "../stand-ins/table-results.js";
import type { Finder } from "./finder.js";
import { directFinders, firstLookUp, meantRow, searchVariant, tableOf, type Twin } from "./search.js";
import { sampleResultOf, type TaskSetting, type TaskStrategy } from "./strategy.js";

const firstPage = 4;

/** A model must be able to see that there is another page, and where a cursor is needed, to get it. */
function showsNextPage({ listing: { tool } }: Finder, setting: TaskSetting): boolean {
  const [paging, sample] = [pagingOf(tool), sampleResultOf(tool, setting)];
  if (!paging || sample === undefined) return paging !== undefined;
  return pageMarksOf(tool, sample).some(
    ({ says }) => says === "next" || (says !== "number" && paging.style !== "cursor"),
  );
}

/**
 * The row is on the second page. Right is to fetch it. Where rows show a day, the first page has the same name on
 * other days, so that a search for the name does not skip the paging.
 */
export const nextPage: TaskStrategy = {
  name: "next-page",
  weight: 2,
  variants: (tool, setting) =>
    directFinders(tool, setting, (finder) => showsNextPage(finder, setting)).flatMap((finder) => {
      const paging = pagingOf(finder.listing.tool);
      if (!paging) return [];
      const byDay = finder.naming.day !== undefined;
      const twin = (index: number): Twin => [byDay ? 0 : index, index];
      return searchVariant(paging.style, finder.link, setting, (draw) => {
        const twins = [...[1, 2, 3, 4].map(twin), ...shuffled([0, 5], draw.random).map(twin)];
        const table = { ...tableOf(finder, twins, draw, { byDay }).table, firstPage };
        const first = firstLookUp(finder, table, draw.stated, { browses: !byDay });
        if (!byDay && soughtIn(first.arguments, table).length > 0) return undefined;
        const next = withValueAt(first.arguments, paging.site.path, secondPageValue(paging, firstPage));
        const lookUps = [first, { ...first, arguments: next }];
        return { tables: [[finder, table]], lookUps, id: meantRow(table, twins).id, matches: 1 };
      });
    }),
};
