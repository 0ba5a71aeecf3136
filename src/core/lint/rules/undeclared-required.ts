import { atSites, type LintRule } from "../rule.js";

export const undeclaredRequired: LintRule = {
  id: "undeclared-required",
  summary: "A required name is not among the properties.",
  severity: "error",
  explains: ["required"],
  check: atSites(({ shape }) => {
    const { properties, patternProperties, required = [] } = shape;
    if (!properties || patternProperties) return false;
    const missing = required.filter((name) => !properties.has(name));
    if (missing.length === 0) return false;
    return {
      reason: `It requires ${missing.join(", ")}, which it does not declare.`,
      change: 'Declare it under "properties", or correct "required".',
    };
  }),
};
