import { brief } from "../../base/json.js";
import { unstatedConstraints } from "../../world/draft/stated.js";
import { atSites, type LintRule } from "../rule.js";

export const enumInProse: LintRule = {
  id: "enum-in-prose",
  summary: "A closed set of values stands only in the description.",
  severity: "warning",
  explains: ["enum", "substituted"],
  check: atSites(({ name, shape }) => {
    const values = unstatedConstraints(name, shape).enum;
    if (!values) return false;
    return {
      reason: "The description lists its values, and no validator reads that.",
      change: `Add "enum": ${brief(values, 200)}.`,
    };
  }),
};
