import { isIdName } from "../../prose/meaning.js";
import { verbOf, wordsOf } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { descriptionOf } from "../../schema/sites.js";
import { atProperties, isTopLevel, type LintRule } from "../rule.js";

export const idWithoutSource: LintRule = {
  id: "id-without-source",
  summary: "An ID does not say which tool produces it.",
  severity: "note",
  explains: ["invented"],
  check: atProperties((site, tool, { tools }) => {
    const { name, shape, required } = site;
    if (!required || !isTopLevel(site) || !isIdName(name) || allowedValues(shape)) return false;
    const text = `${descriptionOf(site)} ${tool.description ?? ""}`;
    const others = tools.filter((other) => other !== tool);
    const namesSource =
      others.some((other) => text.includes(other.name)) || /\b(returned|obtained|output) (by|from|of)\b/i.test(text);
    if (namesSource) return false;
    // The word before "id" says what it is the ID of.
    const noun = wordsOf(name).at(-2);
    const source = others.find(
      (other) => noun && /^(list|search|find)$/.test(verbOf(other.name) ?? "") && other.name.includes(noun),
    );
    return {
      reason: "Nothing says where this ID comes from, so a model that lacks it makes one up.",
      change: source
        ? `Add to the description: "From ${source.name}."`
        : "Name the tool that returns it in the description.",
    };
  }),
};
