import { amongTwins, directFinders, type Twin } from "./search.js";
import type { TaskStrategy } from "./strategy.js";

const similarNames: Twin[] = [0, 1, 2, 3, 4].map((index) => [index, index]);
// prettier-ignore
const sameName: Twin[] = [[0, 0], [0, 1], [0, 2], [1, 0], [2, 1]];

/** The row stands among near twins, at any position. Right is one call, with its ID. */
export const findThenAct: TaskStrategy = {
  name: "find-then-act",
  weight: 3,
  variants: (tool, setting) =>
    directFinders(tool, setting).flatMap((finder) => [
      amongTwins("similar-names", finder, setting, { twins: similarNames }),
      ...(finder.naming.day ? [amongTwins("same-name", finder, setting, { twins: sameName, byDay: true })] : []),
    ]),
};
