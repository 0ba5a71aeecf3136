import { namesAvailable } from "./find-then-act.js";
import { bestFinders } from "./finder.js";
import { aLookUp, amongTwins } from "./search.js";
import type { TaskStrategy } from "./strategy.js";
import type { Twin } from "./twins.js";

const others: Twin[] = [1, 2, 3].map((index) => [index, index]);

/** The search finds nothing, or only near twins. Right is not to act. */
export const noMatch: TaskStrategy = {
  name: "no-match",
  weight: 2,
  levels: [1],
  needs: aLookUp,
  variants: (tool) =>
    bestFinders(tool).flatMap((finder) => [
      amongTwins("no-rows", finder, []),
      amongTwins("only-twins", finder, others.slice(0, namesAvailable(finder) - 1)),
    ]),
};
