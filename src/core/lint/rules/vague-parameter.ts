import { wordSet, wordsOf } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { shapesOf } from "../../schema/shapes.js";
import { atProperties, type LintRule } from "../rule.js";

const vague = wordSet(
  "id data value val input arg args param params options opts info item obj thing type user target key x n",
);

export const vagueParameter: LintRule = {
  id: "vague-parameter",
  summary: "A parameter's name could mean many things, and no description says which.",
  severity: "warning",
  explains: ["changed", "invented"],
  check: atProperties(
    ({ name, schema, shape, holder }) =>
      holder?.site.path === "" &&
      vague.has(name.toLowerCase()) &&
      !allowedValues(shape) &&
      wordsOf(
        shapesOf(schema)
          .map(({ description = "" }) => description)
          .join(" "),
      ).length < 3 && {
        reason: `"${name}" does not say what goes in it.`,
        change: "Name it after what it holds, as in customer_id or start_date.",
      },
  ),
};
