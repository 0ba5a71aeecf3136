import { verbOf, wordsOf } from "../../prose/words.js";
import type { LintRule } from "../rule.js";

export const toolName: LintRule = {
  id: "tool-name",
  summary: "A tool's name is not a verb and a noun.",
  severity: "warning",
  explains: ["wrong-tool", "unknown-tool"],
  check({ name, description = "" }) {
    const words = wordsOf(name);
    if (words.length > 1 && verbOf(name)) return [];
    // A verb that is not in the list of common ones shows itself by opening the description.
    if (words.length > 1 && words.some((word) => description.toLowerCase().startsWith(word))) return [];
    const lacks = verbOf(name) ? "what it acts on" : "what it does";
    return [
      {
        reason: `The name does not say ${lacks}, and models choose a tool by its name first.`,
        change: "Name it with a verb and a noun, as in create_ticket.",
      },
    ];
  },
};
