import { namesOf } from "../../prose/described-as.js";
import { updates } from "../../prose/purpose.js";
import { sentencesOf, squash } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric } from "../../schema/shapes.js";
import { descriptionOf } from "../../schema/sites.js";
import { atProperties, isTopLevel, type LintRule } from "../rule.js";

const hintOfDefault = /default|omit|not (provided|specified|set|given)|unless|filter|required|only/i;

/** A tool cannot work without a value for one of these, so it has one. A filter, an ID or a switch that is left out is plainly off. */
const sizes = /\b(limit|per page|page size|max \w+|top k|count|timeout|depth|width|height|quality|radius)$/;
const ways =
  /\b(sort( by| field| order)?|order( by)?|direction|method|mode|format|units?|strategy|encoding|visibility)$/;

export const unstatedDefault: LintRule = {
  id: "unstated-default",
  summary: "An optional setting does not say what applies without it.",
  severity: "note",
  explains: ["type", "invented", "added"],
  check: atProperties((site, tool) => {
    const { name, shape, required } = site;
    if (required || !isTopLevel(site) || shape.default !== undefined) return false;
    const settings = allowedValues(shape) ? ways : isNumeric(shape) ? sizes : undefined;
    const isSetting = namesOf(name, shape.description).some((words) => settings?.test(words));
    const isStatedByTool = sentencesOf(tool.description ?? "").some(
      (sentence) => /default/i.test(sentence) && squash(sentence).includes(squash(name)),
    );
    // In an update, what is left out stays as it is.
    if (!isSetting || updates(tool) || isStatedByTool || hintOfDefault.test(descriptionOf(site))) return false;
    return {
      reason: "Nothing says what leaving it out means, so models fill it in.",
      change: 'Add "default", or say in the description what happens without it.',
    };
  }),
};
