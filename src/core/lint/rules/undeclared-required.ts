import { atSites, type LintRule } from "../rule.js";

export const undeclaredRequired: LintRule = {
  id: "undeclared-required",
  summary: "A required name is not among the properties.",
  severity: "error",
  explains: ["required"],
  check: atSites(({ shape }) => {
    const missing =
      shape.properties && !shape.patternProperties
        ? (shape.required ?? []).filter((name) => !shape.properties?.has(name))
        : [];
    return (
      missing.length > 0 && {
        reason: `It requires ${missing.join(", ")}, which it does not declare.`,
        change: 'Declare it under "properties", or correct "required".',
      }
    );
  }),
};
