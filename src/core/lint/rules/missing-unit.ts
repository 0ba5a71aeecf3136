import { snakeCase } from "change-case";
import { wordSet, wordsOf } from "../../base/names.js";
import { isNumeric } from "../../schema/shapes.js";
import { namesOf } from "../../world/draft/described-as.js";
import { unitOf } from "../../world/draft/meaning.js";
import { unitNamed } from "../../world/units.js";
import { atProperties, type LintRule } from "../rule.js";

const quantity = /\b(timeout|duration|delay|interval|ttl|wait|time|retention|amount|price|cost|fee|distance|weight)$/;
const money = /\b(amount|price|cost|fee)$/;

/** A name that ends in one of these has its unit, although miscall converts none of them. */
const otherUnits = wordSet(
  "s ns us min h hrs weeks months years km m mi miles kg g lb lbs oz usd eur gbp dollars euros percent pct px bytes kb mb gb epoch unix",
);

export const missingUnit: LintRule = {
  id: "missing-unit",
  summary: "A quantity has no unit in its name.",
  severity: "warning",
  explains: ["unit", "range"],
  check: atProperties(({ name, shape, holder }) => {
    const calledSo = isNumeric(shape)
      ? namesOf(name, shape.description).find((words) => quantity.test(words))
      : undefined;
    if (!calledSo || wordsOf(name).some((word) => unitNamed(word) ?? otherUnits.has(word))) return false;
    const siblings = [...(holder?.site.shape.properties?.keys() ?? [])];
    const siblingGivesUnit = siblings.some((sibling) => /currency|unit|^from$/i.test(sibling));
    if (siblingGivesUnit) return false;
    const unit = unitOf(name, shape.description);
    const reason = unit
      ? `Only the description says that it is in ${unit}.`
      : "Its name does not say which unit it is in.";
    const likelyUnit = money.test(calledSo) ? "cents" : "seconds";
    return { reason, change: `Put the unit into the name, as in ${snakeCase(name)}_${unit ?? likelyUnit}.` };
  }),
};
