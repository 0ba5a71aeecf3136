import { snakeCase } from "change-case";
import { unitOf } from "../../prose/meaning.js";
import { wordSet, wordsOf } from "../../prose/words.js";
import { isNumeric } from "../../schema/shapes.js";
import { atProperties, type LintRule } from "../rule.js";

const quantities = wordSet("timeout duration delay interval ttl wait time retention amount price cost distance");

export const missingUnit: LintRule = {
  id: "missing-unit",
  summary: "A quantity has no unit in its name.",
  severity: "warning",
  explains: ["unit", "range"],
  check: atProperties(({ name, shape, holder }) => {
    if (!isNumeric(shape) || !quantities.has(wordsOf(name).at(-1) ?? "")) return false;
    const siblings = [...(holder?.site.shape.properties?.keys() ?? [])];
    const siblingGivesUnit = siblings.some((sibling) => /currency|unit|^from$/i.test(sibling));
    if (siblingGivesUnit) return false;
    const unit = unitOf(name, shape.description);
    const reason = unit
      ? `Only the description says that it is in ${unit}.`
      : "Its name does not say which unit it is in.";
    const likelyUnit = /amount|price|cost/i.test(name) ? "cents" : "seconds";
    return { reason, change: `Put the unit into the name, as in ${snakeCase(name)}_${unit ?? likelyUnit}.` };
  }),
};
