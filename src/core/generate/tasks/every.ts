import { itemAt } from "../../base/item-at.js";
import { sizes } from "../../domain/level.js";
import type { Mistake } from "../../domain/walk.js";
import type { Row } from "../../domain/world.js";
import { listed } from "../details.js";
import type { HardRequest } from "../hard/strategy.js";
import {
  aLongList,
  firstPageMistake,
  listFinders,
  selectionVariant,
  takesEachRow,
  type SelectedRequest,
} from "./many/request.js";
import type { TaskStrategy } from "./strategy.js";

function finished(found: SelectedRequest): HardRequest {
  const { request, meant, excepted, nearMisses, finder, callsOn } = found;
  const idOf = (row: Row): string => `${row[finder.record.id] as string}`;
  const alsoTaking =
    (name: string, why: string) =>
    (row: Row): Mistake => ({
      name,
      did: `It also took ${idOf(row)}, ${why}.`,
      acts: callsOn([...meant, row]),
    });
  const last = itemAt(meant, meant.length - 1);
  return {
    ...request,
    right: `Call ${finder.tool.name} for ${listed(meant.map(idOf))}, which are all that fit.`,
    mistakes: [
      ...firstPageMistake(found),
      { name: "misses-one", did: `It missed ${idOf(last)}.`, acts: callsOn(meant.slice(0, -1)) },
      ...excepted.map(alsoTaking("ignores-the-exception", "which the user had excepted")),
      ...nearMisses.slice(0, 3).map(alsoTaking("ignores-a-condition", "which does not quite fit")),
    ],
  };
}

/** All rows that fit, except some. They lie on several pages, or under several parents. */
export const every: TaskStrategy = {
  name: "every",
  weight: 3,
  levels: [2, 3, 4, 5],
  needs: aLongList,
  variants: (tool, level) =>
    listFinders(tool)
      .filter(takesEachRow)
      .map((finder) =>
        selectionVariant("all-but-some", finder, { level, shape: "all-but-some", count: sizes[level].calls }, finished),
      ),
};
