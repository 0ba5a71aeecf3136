import { allowedValues } from "../../schema/schema.js";
import { shapesOf } from "../../schema/shapes.js";
import { parametersOf, type LintRule } from "../rule.js";

export const missingDescription: LintRule = {
  id: "missing-description",
  summary: "A tool or a parameter has no description.",
  severity: "warning",
  explains: ["changed", "invented", "wrong-tool", "format", "pattern", "range"],
  check(tool) {
    const whole = tool.description?.trim()
      ? []
      : [{ reason: "The tool has no description.", change: "Say what it does, and when to use it." }];
    // A tool's description may explain its parameters itself, and a single allowed value needs no words.
    const bare = parametersOf(tool).filter(({ name, schema, shape }) => {
      const isExplained = new RegExp(`["'\`]${name.replace(/\W/g, ".")}["'\`]|\\b${name.replace(/\W/g, ".")}:`).test(
        tool.description ?? "",
      );
      return (
        !shapesOf(schema).some(({ description }) => description?.trim()) &&
        allowedValues(shape)?.length !== 1 &&
        !isExplained
      );
    });
    return [
      ...whole,
      ...bare.map((site) => ({
        site,
        reason: `A model knows nothing of "${site.name}" but its name and type.`,
        change: "Describe what it holds, with an example.",
      })),
    ];
  },
};
