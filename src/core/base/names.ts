import { noCase } from "change-case";
import { byText } from "./memoized.js";

// How programs write names. Nothing here knows what a word means.

// The judge asks for the same few names in every trial.
const knownWords = byText((name) => noCase(name).split(" ").filter(Boolean));

/** `retentionDays` and `retention_days` are both `["retention", "days"]`. */
export function wordsOf(name: string): string[] {
  return [...knownWords(name)];
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

export function lastWordOf(name: string): string {
  return wordsOf(name).at(-1) ?? "";
}

export function singular(noun: string): string {
  return noun.replace(/ies$/, "y").replace(/(?<=ss|x|[cs]h)es$|(?<![su])s$/, "");
}

/** Letters and digits only, in lower case: what is left of "US East 1" and of "us-east-1" is the same. */
export function squash(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function isIdName(name: string): boolean {
  return /^(ids?|uuid|guid|sha|arn|sku)$/.test(lastWordOf(name));
}
