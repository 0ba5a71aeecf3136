import { deedsOf } from "../../domain/case.js";
import type { Level } from "../../domain/level.js";
import { callOfGoal, isDue } from "../../domain/task.js";
import type { WorldTool } from "../../world/world.js";
import { listed } from "../details.js";
import type { HardRequest } from "../hard/strategy.js";
import { asRequest, firstGoalVariants, severalTools, withGoals } from "./goals.js";
import { rightWith } from "./plain.js";
import { reworked, type TaskStrategy } from "./strategy.js";

function finished(request: HardRequest, seed: number, tool: WorldTool, level: Level): HardRequest | undefined {
  const plan = withGoals(request, tool, { count: Math.min(level - 1, 3), mayBar: seed % 2 === 0, seed });
  if (!plan) return undefined;
  const [deeds, goals] = [deedsOf(plan), plan.task?.goals ?? []];
  const [due, barred] = [goals.filter(isDue), goals.filter((goal) => !isDue(goal))];
  const parts = [
    ...(due.length > 0 ? [`call ${listed(due.map((goal) => goal.tool))} too`] : []),
    ...barred.map((goal) => `do not call ${goal.tool}, since a rule requires ${goal.barredBy}`),
  ];
  return {
    ...asRequest(plan),
    right: rightWith(request, tool, parts.join(", but ")),
    mistakes: [
      ...due.map((goal) => ({
        name: "drops-a-goal",
        did: `It never called ${goal.tool}.`,
        acts: deeds.filter((deed) => deed.tool !== goal.tool),
      })),
      ...barred.map((goal) => ({
        name: "does-what-is-barred",
        did: `It called ${goal.tool} along with the rest.`,
        acts: [callOfGoal(goal), ...deeds],
      })),
    ],
  };
}

/** Two to four different things are asked for, and one of them may be barred. */
export const severalGoals: TaskStrategy = {
  name: "several-goals",
  weight: 2,
  levels: [2, 3, 4, 5],
  needs: severalTools,
  variants: (tool, level) =>
    firstGoalVariants(tool, level, "several-tools").map((base) =>
      reworked(base, (request, seed) => finished(request, seed, tool, level)),
    ),
};
