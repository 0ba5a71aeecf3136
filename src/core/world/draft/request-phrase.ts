import { increment } from "../../base/counts.js";
import { itemAt } from "../../base/item-at.js";
import { wordsOf } from "../../base/names.js";
import type { ToolDefinition } from "../../domain/tool.js";
import { isKnownVerb } from "./stance.js";
import { sentencesOf } from "./words.js";

/** The words up to the first punctuation, without what stands in brackets. */
function firstClauseOf(description: string): string[] {
  const [sentence = ""] = sentencesOf(description.trim().slice(0, 400));
  const clauses = sentence.replace(/\s*\(.*?\)|[.!]$/g, "").split(/[,;:] | - /);
  return itemAt(clauses, 0).split(" ");
}

/** "Creates a bucket." is "create a bucket". */
function fromDescription(description = ""): string | undefined {
  const words = firstClauseOf(description);
  const first = itemAt(words, 0).toLowerCase();
  const rest = words.slice(1);
  const verb = [first, first.replace(/s$/, ""), first.replace(/es$/, "")].find(isKnownVerb);
  if (!verb || verb === "use" || rest.length === 0 || rest.length > 10) return undefined;
  return [verb, ...rest].join(" ");
}

function isVerbAndNoun(name: string): boolean {
  const words = wordsOf(name);
  return words.length > 1 && isKnownVerb(itemAt(words, 0));
}

function articleFor(verb: string, noun: string): string {
  const isNew = /^(create|add|make|send|generate|record|book|schedule)$/.test(verb) && !noun.endsWith("s");
  if (!isNew) return "the";
  return /^[aeio]/.test(noun) ? "an" : "a";
}

/** `create_invoice` is "create an invoice". */
export function phraseFromName(name: string, startsWithVerb = isVerbAndNoun(name)): string {
  const [verb, ...rest] = wordsOf(name);
  if (!startsWithVerb || verb === undefined || rest.length === 0) return `use the ${name} tool`;
  const noun = rest.join(" ").replace(/\b(sql|url|id|api)\b/g, (word) => word.toUpperCase());
  const takesNoArticle = /^(a|an|the|to|in|on|up|for|or|and|all|me|my)$/.test(itemAt(rest, 0));
  return takesNoArticle ? `${verb} ${noun}` : `${verb} ${articleFor(verb, noun)} ${noun}`;
}

/** The name without a vendor's word before its verb: `hubspot-update-property`, `slack_add_reaction`. */
function withoutVendor(name: string): string {
  const [, ...rest] = wordsOf(name);
  return !isVerbAndNoun(name) && isVerbAndNoun(rest.join("_")) ? rest.join("_") : name;
}

/** Leaves out each phrase that two tools have. */
function uniqueOnes(phrases: (string | undefined)[]): (string | undefined)[] {
  const counts = new Map<string, number>();
  for (const phrase of phrases) if (phrase) increment(counts, phrase);
  return phrases.map((phrase) => (phrase && counts.get(phrase) === 1 ? phrase : undefined));
}

/** For each tool, how a person would ask for what it does. No two tools get the same words. */
export function requestPhrasesOf(tools: ToolDefinition[]): Map<string, string> {
  const described = uniqueOnes(tools.map((tool) => fromDescription(tool.description)));
  const named = uniqueOnes(tools.map(({ name }) => phraseFromName(withoutVendor(name))));
  return new Map(
    tools.map(({ name }, index) => [
      name,
      (isVerbAndNoun(name) ? undefined : (described[index] ?? named[index])) ?? phraseFromName(name),
    ]),
  );
}
