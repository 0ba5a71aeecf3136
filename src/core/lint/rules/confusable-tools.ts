import { squash, wordsOf } from "../../prose/words.js";
import type { Tool } from "../../schema/tools.js";
import type { LintRule } from "../rule.js";

const synonyms: [RegExp, string][] = [
  [/\b(fetch|retrieve|read|show|view)\b/, "get"],
  [/\b(find|lookup|query)\b/, "search"],
  [/\b(add|make|new)\b/, "create"],
  [/\b(edit|modify|change)\b/, "update"],
  [/\bremove\b/, "delete"],
];
const meanings = new Map<string, string>();

/** Equal for names that differ only by synonyms or by the order of their words. Cached, as every pair is compared. */
function meaningOf(name: string): string {
  const known = meanings.get(name);
  if (known !== undefined) return known;
  let text = wordsOf(name).join(" ");
  for (const [words, usual] of synonyms) text = text.replace(words, usual);
  const meaning = text.split(" ").sort().join();
  meanings.set(name, meaning);
  return meaning;
}

function saysTheSame(tool: Tool, other: Tool): boolean {
  if (tool.description && squash(tool.description) === squash(other.description ?? "")) return true;
  return meaningOf(other.name) === meaningOf(tool.name);
}

export const confusableTools: LintRule = {
  id: "confusable-tools",
  summary: "Two tools are easily taken for each other.",
  severity: "warning",
  explains: ["wrong-tool"],
  check(tool, { tools }) {
    const earlier = tools.slice(0, tools.indexOf(tool));
    const twin = earlier.find((other) => saysTheSame(tool, other));
    if (!twin || tool.description?.includes(twin.name) || twin.description?.includes(tool.name)) return [];
    return [
      {
        reason: `Its name or its description says the same as that of ${twin.name}.`,
        change: "Join the two, or say in each description when to take the other.",
      },
    ];
  },
};
