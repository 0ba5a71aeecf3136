import { wordsOf } from "../../base/names.js";
import { canBeVerb, isPlainlyVerb } from "../../world/draft/english-verbs.js";
import type { LintRule } from "../rule.js";

function hasVerb(words: string[], description: string): boolean {
  // A word that may be a noun too is a verb only before its object: in `price_order`, and not in `share_price`.
  const leadsObject = words.slice(0, -1).some(canBeVerb);
  // A verb that no dictionary has shows itself by opening the description.
  const opensDescription = words.some((word) => description.toLowerCase().startsWith(word));
  return leadsObject || opensDescription || words.some(isPlainlyVerb);
}

export const toolName: LintRule = {
  id: "tool-name",
  summary: "A tool's name is not a verb and a noun.",
  severity: "warning",
  explains: ["wrong-tool", "unknown-tool"],
  check({ name, description = "" }) {
    const words = wordsOf(name);
    if (words.length > 1 && hasVerb(words, description)) return [];
    const lacks = words.length > 1 ? "what it does" : "both what it does and what it acts on";
    return [
      {
        reason: `The name does not say ${lacks}, and models choose a tool by its name first.`,
        change: "Name it with a verb and a noun, as in create_ticket.",
      },
    ];
  },
};
