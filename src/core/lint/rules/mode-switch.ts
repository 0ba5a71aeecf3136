import { itemAt } from "../../base/item-at.js";
import { brief, type Json } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { isVerb } from "../../world/draft/words.js";
import { parametersOf, type LintRule } from "../rule.js";

function startsWithVerb(value: Json): boolean {
  return typeof value === "string" && isVerb(wordsOf(value)[0] ?? "");
}

export const modeSwitch: LintRule = {
  id: "mode-switch",
  summary: "One tool does several things, chosen by an argument.",
  severity: "warning",
  explains: ["required", "enum", "wrong-tool"],
  check(tool) {
    const parameters = parametersOf(tool);
    if (parameters.every(({ required }) => required)) return [];
    return parameters.flatMap((site) => {
      if (!/^(action|method|mode|operation|op|command)$/i.test(site.name)) return [];
      const actions = (allowedValues(site.shape) ?? []).filter(startsWithVerb);
      if (actions.length < 2) return [];
      const reason = `"${site.name}" chooses among ${actions.length} actions, so the schema cannot say which parameters each needs.`;
      return [{ site, reason, change: `Make a tool for each action, starting with ${brief(itemAt(actions, 0))}.` }];
    });
  },
};
