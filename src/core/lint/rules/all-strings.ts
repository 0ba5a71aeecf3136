import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { namesOf } from "../../world/draft/described-as.js";
import { parametersOf, type LintRule } from "../rule.js";

const notText =
  /^(is|has|enable|include) |\b(count|limit|amount|quantity|price|age|page|duration|timeout|enabled|days|minutes|seconds)$/;

export const allStrings: LintRule = {
  id: "all-strings",
  summary: "Every parameter is a string, numbers and switches too.",
  severity: "warning",
  explains: ["type"],
  check(tool) {
    const parameters = parametersOf(tool);
    if (parameters.length < 2 || parameters.some(({ shape }) => mainType(shape) !== "string")) return [];
    const mistyped = parameters.filter(
      ({ name, shape }) =>
        !allowedValues(shape) &&
        !shape.pattern &&
        namesOf(name, shape.description).some((words) => notText.test(words)),
    );
    if (mistyped.length === 0) return [];
    const names = mistyped.map(({ name }) => name).join(", ");
    return [
      {
        reason: `Every parameter is text, though ${names} would be a number or a switch.`,
        change: `Give ${names} the type integer, number or boolean.`,
      },
    ];
  },
};
