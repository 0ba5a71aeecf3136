import { verbOf } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric, mainType } from "../../schema/shapes.js";
import { descriptionOf } from "../../schema/sites.js";
import { atProperties, type LintRule } from "../rule.js";

export const unstatedDefault: LintRule = {
  id: "unstated-default",
  summary: "An optional parameter does not say what happens without it.",
  severity: "off",
  explains: ["type", "invented"],
  check: atProperties((site, tool) => {
    const { shape, required, holder } = site;
    const isSetting = allowedValues(shape) ?? (isNumeric(shape) || mainType(shape) === "boolean");
    if (
      required ||
      holder?.site.path !== "" ||
      !isSetting ||
      shape.default !== undefined ||
      /^(update|edit|patch|modify)$/.test(verbOf(tool.name) ?? "")
    )
      return false;
    if (/default|omit|not (provided|specified|set|given)|unless|filter|required|only/i.test(descriptionOf(site)))
      return false;
    return {
      reason: "Nothing says what leaving it out means, so models fill it in.",
      change: 'Add "default", or say in the description what happens without it.',
    };
  }),
};
