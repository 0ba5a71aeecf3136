import { wordSet, wordsOf } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric } from "../../schema/shapes.js";
import { describedAs } from "../../world/draft/described-as.js";
import { atProperties, type LintRule } from "../rule.js";

const amounts = wordSet(
  "limit count size max page offset skip timeout duration days hours minutes seconds ms width height amount price cents quantity results",
);

export const unboundedNumber: LintRule = {
  id: "unbounded-number",
  summary: "A count or size has no bounds.",
  severity: "note",
  explains: ["range", "unit"],
  check: atProperties(({ name, shape }) => {
    const bounds = [shape.minimum, shape.maximum, shape.exclusiveMinimum, shape.exclusiveMaximum];
    const isBounded = allowedValues(shape) !== undefined || bounds.some((bound) => bound !== undefined);
    const words = [...wordsOf(name), ...describedAs(shape.description).slice(-1)];
    if (!isNumeric(shape) || isBounded || !words.some((word) => amounts.has(word))) return false;
    return { reason: "It takes any number, negative and huge ones too.", change: 'Add "minimum" and "maximum".' };
  }),
};
