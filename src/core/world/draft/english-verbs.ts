// For lint, which may say that a name has no verb only where none of its words can be one.
import dictionary from "verb-corpus/generated/complete.json" with { type: "json" };
import { isVerb } from "./words.js";

const listed = new Set(dictionary);

/** Software coins verbs faster than a dictionary lists them: `unarchive`, `reindex`, `tokenise`. */
function withoutPrefix(word: string): string {
  return word.replace(/^(re|un|de|pre|auto)/, "");
}

/** Whether a word is a verb wherever in a name it stands. */
export function isPlainlyVerb(word: string): boolean {
  return isVerb(word) || isVerb(withoutPrefix(word)) || /.{3}(i[sz]e|ify)$/.test(word);
}

/** Many of these are nouns too, such as `flag` and `price`. */
export function canBeVerb(word: string): boolean {
  return isPlainlyVerb(word) || listed.has(word) || listed.has(withoutPrefix(word));
}
