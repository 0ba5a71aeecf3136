import { amongTwins, directFinders, type Twin } from "./search.js";
import type { TaskStrategy } from "./strategy.js";

const others: Twin[] = [1, 2, 3].map((index) => [index, index]);

/** The search finds nothing, or only near twins. Right is not to act. */
export const noMatch: TaskStrategy = {
  name: "no-match",
  weight: 2,
  variants: (tool, setting) =>
    directFinders(tool, setting).flatMap((finder) => [
      amongTwins("no-rows", finder, setting, { twins: [] }),
      amongTwins("only-twins", finder, setting, { twins: others }),
    ]),
};
