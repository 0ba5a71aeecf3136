import { parametersOf, type LintRule } from "../rule.js";

const most = 6;

export const manyRequired: LintRule = {
  id: "many-required",
  summary: "A tool requires many parameters.",
  severity: "warning",
  explains: ["required", "invented"],
  check(tool) {
    const count = parametersOf(tool).filter(({ required }) => required).length;
    if (count <= most) return [];
    return [
      {
        reason: `It requires ${count} values, and each one that a request lacks is left out or made up.`,
        change: "Give some of them defaults, or split the task into steps.",
      },
    ];
  },
};
