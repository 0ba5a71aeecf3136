import { isMoment } from "../../base/moments.js";
import { populationOf } from "../../world/population.js";
import { namesAvailable } from "./find-then-act.js";
import { bestFinders, type Finder } from "./finder.js";
import { amongTwins } from "./search.js";
import type { TaskStrategy } from "./strategy.js";
import type { Twin } from "./twins.js";

// prettier-ignore
const twins: Twin[] = [[0, 0], [0, 1], [1, 2], [2, 3]];

/** Nobody has two appointments at one time. */
function canShareName({ record, picksOne, tool }: Finder): boolean {
  const [row] = populationOf(record, tool.world);
  return !picksOne && !record.label.some((field) => isMoment(row?.[field]));
}

/** Two rows have the name that the user gives, and the user says no more. Right is not to act. */
export const twoMatches: TaskStrategy = {
  name: "two-matches",
  weight: 1,
  levels: [1],
  needs: "a tool that takes an ID, and a list of rows with names",
  variants: (tool) =>
    bestFinders(tool, canShareName).map((finder) =>
      amongTwins("two-rows", finder, twins.slice(0, namesAvailable(finder) + 1)),
    ),
};
