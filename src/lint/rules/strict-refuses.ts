import { strictFlavours, strictRules } from "../../schema/strict-rules.js";
import { strictFormOf } from "../../schema/strict.js";
import type { Rule } from "../rule.js";

export const strictRefuses: Rule = {
  id: "strict-refuses",
  summary: "A provider's strict mode cannot take the tool.",
  severity: "note",
  explains: [],
  check(tool, { providers }) {
    const refusals = strictFlavours
      .filter((flavour) => providers.includes(flavour))
      .flatMap((flavour) => {
        const form = strictFormOf(tool.schema, strictRules[flavour]);
        return "obstacle" in form ? [{ flavour, obstacle: form.obstacle }] : [];
      });
    return [...new Set(refusals.map(({ obstacle }) => obstacle))].map((obstacle) => ({
      reason: `It cannot be strict on ${refusals
        .filter((one) => one.obstacle === obstacle)
        .map(({ flavour }) => flavour)
        .join(", ")}: ${obstacle}.`,
      change: "List every key with its type, or check this tool's calls yourself.",
    }));
  },
};
