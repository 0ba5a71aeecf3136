import { unstatedConstraints } from "../../world/draft/stated.js";
import { atSites, type LintRule } from "../rule.js";

export const limitInProse: LintRule = {
  id: "limit-in-prose",
  summary: "A limit stands only in the description.",
  severity: "warning",
  explains: ["range", "length", "substituted"],
  check: atSites(({ name, shape }) => {
    const limits = Object.entries(unstatedConstraints(name, shape)).filter(([keyword]) => /^(min|max)/.test(keyword));
    const additions = limits.map(([keyword, value]) => `"${keyword}": ${String(value)}`).join(", ");
    if (limits.length === 0) return false;
    return {
      reason: "The description states a limit, and no validator reads that.",
      change: `Add ${additions}.`,
    };
  }),
};
