import type { ToolDefinition } from "../domain/tool.js";
import { isVerb, sentencesOf, wordsOf } from "./words.js";

/** "Creates a bucket." is "create a bucket". */
function fromDescription(description = ""): string | undefined {
  const [sentence = ""] = sentencesOf(description.trim().slice(0, 400));
  const [first = "", ...rest] =
    sentence
      .replace(/\s*\(.*?\)|[.!]$/g, "")
      .split(/[,;:] | - /)[0]
      ?.split(" ") ?? [];
  const word = first.toLowerCase();
  const verb = [word, word.replace(/s$/, ""), word.replace(/es$/, "")].find(isVerb);
  return verb && verb !== "use" && rest.length > 0 && rest.length <= 10 ? [verb, ...rest].join(" ") : undefined;
}

export function phraseFromName(name: string, startsWithVerb = isVerb(wordsOf(name)[0] ?? "")): string {
  const [verb, ...rest] = wordsOf(name);
  if (!startsWithVerb || rest.length === 0) return `use the ${name} tool`;
  const noun = rest.join(" ").replace(/\b(sql|url|id|api)\b/g, (word) => word.toUpperCase());
  if (/^(a|an|the|to|in|on|up|for|or|and|all|me|my)$/.test(rest[0] ?? "")) return `${verb} ${noun}`;
  const isNew = /^(create|add|make|send|generate|record|book|schedule)$/.test(verb ?? "") && !noun.endsWith("s");
  return `${verb} ${isNew ? (/^[aeio]/.test(noun) ? "an" : "a") : "the"} ${noun}`;
}

/** For each tool, how a person would ask for what it does. No two tools get the same words. */
export function requestPhrasesOf(tools: ToolDefinition[]): Map<string, string> {
  const described = tools.map((tool) => fromDescription(tool.description));
  const isOwn = (task: string): boolean => described.indexOf(task) === described.lastIndexOf(task);
  return new Map(
    tools.map(({ name }, index) => {
      const task = described[index];
      const [first = "", second] = wordsOf(name);
      const nameSaysIt = isVerb(first) && second !== undefined;
      return [name, task && isOwn(task) && !nameSaysIt ? task : phraseFromName(name)];
    }),
  );
}
