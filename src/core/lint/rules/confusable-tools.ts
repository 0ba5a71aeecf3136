import { indexBy } from "../../base/index-by.js";
import { memoized } from "../../base/memoized.js";
import { squash, wordsOf } from "../../base/names.js";
import type { Tool } from "../../schema/tools.js";
import type { LintRule } from "../rule.js";

const synonyms: [RegExp, string][] = [
  [/\b(fetch|retrieve|read|show|view)\b/, "get"],
  [/\b(find|lookup|query)\b/, "search"],
  [/\b(add|make|new)\b/, "create"],
  [/\b(edit|modify|change)\b/, "update"],
  [/\bremove\b/, "delete"],
];

/** Equal for names that differ only by synonyms or by the order of their words. */
function meaningOf(name: string): string {
  const text = synonyms.reduce((sofar, [words, usual]) => sofar.replace(words, usual), wordsOf(name).join(" "));
  return text.split(" ").sort().join();
}

/** Two tools say the same if they have one of these in common. */
function sayingsOf({ name, description = "" }: Tool): string[] {
  return [`name ${meaningOf(name)}`, ...(squash(description) ? [`description ${squash(description)}`] : [])];
}

const toolsBySaying = memoized((tools: Tool[]) => indexBy(tools, sayingsOf));

export const confusableTools: LintRule = {
  id: "confusable-tools",
  summary: "Two tools are easily taken for each other.",
  severity: "warning",
  explains: ["wrong-tool"],
  check(tool, { tools }) {
    const [twin = tool] = toolsBySaying(tools)(...sayingsOf(tool));
    if (twin === tool || tool.description?.includes(twin.name) || twin.description?.includes(tool.name)) return [];
    return [
      {
        reason: `Its name or its description says the same as that of ${twin.name}.`,
        change: "Join the two, or say in each description when to take the other.",
      },
    ];
  },
};
