import { withValueAt } from "../../base/pointer.js";
import { isAskedBy } from "../../simulate/filters.js";
import { pageOf, pagingOf } from "../../simulate/pages.js";
import { shuffled } from "../random.js";
import { bestFinders } from "./finder.js";
import { lookUpFor } from "./look-up.js";
import { showsNextPage } from "./paging.js";
import { searchVariant, showsDay } from "./search.js";
import type { TaskStrategy } from "./strategy.js";
import { twinsFor, type Twin } from "./twins.js";

const pageSize = 4;

/**
 * The row is on the second page. Right is to fetch it. Where rows show a day, the first page has the same name on
 * other days, so that a search for the name does not skip the paging.
 */
export const nextPage: TaskStrategy = {
  name: "next-page",
  weight: 2,
  levels: [2],
  needs: "a tool that takes an ID, and a list with pages that gives it",
  variants: (tool) =>
    bestFinders(tool, showsNextPage).flatMap((finder) => {
      const paging = pagingOf(finder.lookUp);
      if (!paging) return [];
      const byDay = showsDay(finder);
      const twin = (index: number): Twin => [byDay ? 0 : index, index];
      return searchVariant(paging.role, finder, (draw) => {
        const order = [...[1, 2, 3, 4].map(twin), ...shuffled([0, 5], draw.random).map(twin)];
        const own = twinsFor(finder, order, draw, { byDay });
        if (!own) return undefined;
        const first = lookUpFor(finder, own.meant, draw, { browses: !byDay });
        const call = { tool: finder.lookUp, values: first.step.arguments };
        const { next } = pageOf(own.rows.filter(isAskedBy(call)), call, pageSize);
        if (next === undefined) return undefined;
        const second = { ...first, step: { ...first.step, arguments: withValueAt(call.values, paging.path, next) } };
        return { tables: [[finder, own]], lookUps: [first, second], matches: 1, pageSize };
      });
    }),
};
