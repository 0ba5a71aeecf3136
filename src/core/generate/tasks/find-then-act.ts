import { distinct } from "../../base/json.js";
import { labelKeyOf, populationOf } from "../../world/population.js";
import { bestFinders, type Finder } from "./finder.js";
import { aLookUp, amongTwins, showsDay } from "./search.js";
import type { TaskStrategy } from "./strategy.js";
import type { Twin } from "./twins.js";

const similarNames: Twin[] = [0, 1, 2, 3, 4].map((index) => [index, index]);

// prettier-ignore
const sameName: Twin[] = [[0, 0], [0, 1], [0, 2], [1, 0], [2, 1]];

/** The row stands among near twins, at any position. Right is one call, with its ID. */
export const findThenAct: TaskStrategy = {
  name: "find-then-act",
  weight: 4,
  levels: [1],
  needs: aLookUp,
  variants: (tool) =>
    bestFinders(tool).flatMap((finder) => [
      amongTwins("similar-names", finder, similarNames.slice(0, namesAvailable(finder))),
      ...(showsDay(finder) ? [amongTwins("same-name", finder, sameName, true)] : []),
    ]),
};

/** A record with few samples has few names. */
export function namesAvailable({ record, tool }: Finder): number {
  const rows = record.twins[0] ?? populationOf(record, tool.world);
  return distinct(rows.map((row) => labelKeyOf(row, record))).length;
}
