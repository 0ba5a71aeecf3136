import { byText } from "../../../base/memoized.js";
import { singular, wordSet, wordsOf } from "../../../base/names.js";
import { information } from "../stance.js";
import { isReadingVerb, isVerb } from "../words.js";

/** What a name is about. In `calendar_list_open_events`, the words are `["event"]` and the prefix is `["calendar"]`. */
export interface Subject {
  words: string[];
  /** The words before the verb, which often name the service. */
  prefix: string[];
}

const fillers = wordSet("a an the all my open recent active available existing id ids list");

const knownNouns = byText((text) => wordsOf(text).map(singular));

export function nounsIn(text: string): string[] {
  return [...knownNouns(text)];
}

export const subjectOf = byText((name): Subject => {
  const all = wordsOf(name);
  const end = all.findIndex((word, index) => index > 1 && /^(by|for|to|from|in|of|with)$/.test(word));
  const words = end < 0 ? all : all.slice(0, end);
  const readingAt = words.findIndex(isReadingVerb);
  const verbAt = readingAt >= 0 ? readingAt : words.findIndex(isVerb);
  const nouns = (some: string[]): string[] =>
    some
      .slice(0, some.findLastIndex((word) => !information.has(word)) + 1)
      .filter((word) => !fillers.has(word))
      .map(singular);
  const [before, after] = [nouns(words.slice(0, Math.max(0, verbAt))), nouns(words.slice(verbAt + 1))];
  return after.length > 0 ? { words: after, prefix: before } : { words: before, prefix: [] };
});

/** People leave these off: a pull request's number is a `pullNumber`. */
const oftenLeftOff = wordSet("request record entry");

/** Whether the subject's words name the kind of record that `noun` ends in. */
export function endsInNoun(words: string[], noun: string[]): boolean {
  const [head, last] = [noun.at(-1), words.at(-1)];
  return last !== undefined && (last === head || (oftenLeftOff.has(last) && words.at(-2) === head));
}

/** The words that narrow the kind of record down: `catalog`, in a list of catalog items. */
export function qualifiersOf(words: string[], noun: string[]): string[] {
  return words.filter((word) => !noun.includes(word) && !oftenLeftOff.has(word));
}
