import { squash, wordsOf } from "../../prose/words.js";
import type { LintRule } from "../rule.js";

const synonyms: [RegExp, string][] = [
  [/\b(fetch|retrieve|read|show|view)\b/, "get"],
  [/\b(find|lookup|query)\b/, "search"],
  [/\b(add|make|new)\b/, "create"],
  [/\b(edit|modify|change)\b/, "update"],
  [/\bremove\b/, "delete"],
];
const senses = new Map<string, string>();

function senseOf(name: string): string {
  const sense =
    senses.get(name) ??
    synonyms
      .reduce((text, [words, usual]) => text.replace(words, usual), wordsOf(name).join(" "))
      .split(" ")
      .sort()
      .join();
  senses.set(name, sense);
  return sense;
}

export const confusableTools: LintRule = {
  id: "confusable-tools",
  summary: "Two tools are easily taken for each other.",
  severity: "warning",
  explains: ["wrong-tool"],
  check(tool, { tools }) {
    const twin = tools.slice(0, tools.indexOf(tool)).find((other) => {
      const sameWords = Boolean(tool.description) && squash(tool.description ?? "") === squash(other.description ?? "");
      return sameWords || senseOf(other.name) === senseOf(tool.name);
    });
    if (!twin || tool.description?.includes(twin.name) || twin.description?.includes(tool.name)) return [];
    return [
      {
        reason: `Its name or its description says the same as that of ${twin.name}.`,
        change: "Join the two, or say in each description when to take the other.",
      },
    ];
  },
};
