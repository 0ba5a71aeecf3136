import { brief } from "../../base/json.js";
import { isVerb, wordsOf } from "../../prose/words.js";
import { allowedValues } from "../../schema/schema.js";
import { parametersOf, type LintRule } from "../rule.js";

export const modeSwitch: LintRule = {
  id: "mode-switch",
  summary: "One tool does several things, chosen by an argument.",
  severity: "warning",
  explains: ["required", "enum", "wrong-tool"],
  check: (tool) =>
    parametersOf(tool).flatMap((site) => {
      const actions = (allowedValues(site.shape) ?? []).filter(
        (value) => typeof value === "string" && isVerb(wordsOf(value)[0] ?? ""),
      );
      const hasOptions = parametersOf(tool).some(({ required }) => !required);
      if (!/^(action|method|mode|operation|op|command)$/i.test(site.name) || actions.length < 2 || !hasOptions)
        return [];
      const reason = `"${site.name}" chooses among ${actions.length} actions, so the schema cannot say which parameters each needs.`;
      return [{ site, reason, change: `Make a tool for each action, starting with ${brief(actions[0] ?? "")}.` }];
    }),
};
