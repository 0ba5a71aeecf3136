import { atSites, type LintRule } from "../rule.js";

export const openObject: LintRule = {
  id: "open-object",
  summary: "An object takes keys that it does not list.",
  severity: "warning",
  explains: ["unknown-property"],
  check: atSites(({ shape }) => {
    if (!shape.properties?.size || shape.additionalProperties || shape.unevaluatedProperties) return false;
    return {
      reason: "It is silent on other keys, so a plain validator lets a misspelled or invented one through.",
      change: 'Add "additionalProperties": false.',
    };
  }),
};
