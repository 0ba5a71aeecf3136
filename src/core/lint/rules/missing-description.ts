import { allowedValues } from "../../schema/schema.js";
import { shapesOf } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import { parametersOf, type LintRule, type Remark } from "../rule.js";

/** Whether a tool's description explains a parameter itself: it has the name in quotes, or before a colon. */
function isExplainedIn(toolDescription: string, name: string): boolean {
  const namePattern = name.replace(/\W/g, ".");
  return new RegExp(`["'\`]${namePattern}["'\`]|\\b${namePattern}:`).test(toolDescription);
}

function lacksDescription({ name, schema, shape }: Site, toolDescription: string): boolean {
  const isDescribed = shapesOf(schema).some(({ description }) => description?.trim());
  const hasSingleValue = allowedValues(shape)?.length === 1;
  return !isDescribed && !hasSingleValue && !isExplainedIn(toolDescription, name);
}

export const missingDescription: LintRule = {
  id: "missing-description",
  summary: "A tool or a parameter has no description.",
  severity: "warning",
  explains: ["changed", "invented", "wrong-tool", "format", "pattern", "range"],
  check(tool) {
    const description = tool.description ?? "";
    const remarks: Remark[] = [];
    if (!description.trim()) {
      remarks.push({ reason: "The tool has no description.", change: "Say what it does, and when to use it." });
    }
    for (const site of parametersOf(tool)) {
      if (!lacksDescription(site, description)) continue;
      remarks.push({
        site,
        reason: `A model knows nothing of "${site.name}" but its name and type.`,
        change: "Describe what it holds, with an example.",
      });
    }
    return remarks;
  },
};
