import { wordSet, wordsOf } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { shapesOf } from "../../schema/shapes.js";
import { atProperties, isTopLevel, type LintRule } from "../rule.js";

const vague = wordSet(
  "id data value val input arg args param params options opts info item obj thing type user target key x n",
);

export const vagueParameter: LintRule = {
  id: "vague-parameter",
  summary: "A parameter's name could mean many things, and no description says which.",
  severity: "warning",
  explains: ["changed", "invented"],
  check: atProperties((site) => {
    const { name, schema, shape } = site;
    if (!isTopLevel(site) || !vague.has(name.toLowerCase()) || allowedValues(shape)) return false;
    const descriptions = shapesOf(schema).flatMap(({ description }) => description ?? []);
    if (wordsOf(descriptions.join(" ")).length >= 3) return false;
    return {
      reason: `"${name}" does not say what goes in it.`,
      change: "Name it after what it holds, as in customer_id or start_date.",
    };
  }),
};
