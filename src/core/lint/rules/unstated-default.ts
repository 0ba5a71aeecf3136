import { verbOf } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric, mainType } from "../../schema/shapes.js";
import { descriptionOf } from "../../schema/sites.js";
import { atProperties, isTopLevel, type LintRule } from "../rule.js";

const hintOfDefault = /default|omit|not (provided|specified|set|given)|unless|filter|required|only/i;

export const unstatedDefault: LintRule = {
  id: "unstated-default",
  summary: "An optional parameter does not say what happens without it.",
  severity: "off",
  explains: ["type", "invented"],
  check: atProperties((site, tool) => {
    const { shape, required } = site;
    if (required || !isTopLevel(site) || shape.default !== undefined) return false;
    const isSetting = allowedValues(shape) !== undefined || isNumeric(shape) || mainType(shape) === "boolean";
    // In an update, what is left out stays as it is.
    const isUpdate = /^(update|edit|patch|modify)$/.test(verbOf(tool.name) ?? "");
    if (!isSetting || isUpdate || hintOfDefault.test(descriptionOf(site))) return false;
    return {
      reason: "Nothing says what leaving it out means, so models fill it in.",
      change: 'Add "default", or say in the description what happens without it.',
    };
  }),
};
