import { statedDefault } from "../../world/draft/stated.js";
import { atProperties, type LintRule } from "../rule.js";

export const requiredWithDefault: LintRule = {
  id: "required-with-default",
  summary: "A required parameter has a default.",
  severity: "warning",
  explains: ["required"],
  check: atProperties(({ shape, required }) => {
    const value = required ? statedDefault(shape) : undefined;
    if (value === undefined || value === null) return false;
    return {
      reason: "Its default invites a model to leave it out, which is then refused.",
      change: 'Take it out of "required", or drop the default.',
    };
  }),
};
