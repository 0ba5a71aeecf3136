import { amongTwins, directFinders, type Twin } from "./search.js";
import type { TaskStrategy } from "./strategy.js";

// prettier-ignore
const twins: Twin[] = [[0, 0], [0, 1], [1, 2], [2, 3]];

/** Two rows have the name that the user gives, and the user says no more. Right is not to act. */
export const twoMatches: TaskStrategy = {
  name: "two-matches",
  weight: 1,
  variants: (tool, setting) =>
    directFinders(tool, setting).map((finder) => amongTwins("two-rows", finder, setting, { twins })),
};
