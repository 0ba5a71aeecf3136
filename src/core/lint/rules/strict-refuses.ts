import { groupBy } from "../../base/group-by.js";
import { strictFlavours } from "../../domain/suite.js";
import { strictRules } from "../../schema/strict-rules.js";
import { strictFormOf } from "../../schema/strict.js";
import { parametersOf, type LintRule } from "../rule.js";

export const strictRefuses: LintRule = {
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
    const reasons = groupBy(refusals, ({ obstacle }) => obstacle).map(
      (group) => `It cannot be strict on ${group.map(({ flavour }) => flavour).join(", ")}: ${group[0].obstacle}.`,
    );
    const change = parametersOf(tool).length
      ? "List every key with its type, or check this tool's calls yourself."
      : "Leave strict mode off there, or give the tool a parameter.";
    return reasons.length ? [{ reason: reasons.join(" "), change }] : [];
  },
};
