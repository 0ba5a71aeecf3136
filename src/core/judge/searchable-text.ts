import type { Json } from "../base/json.js";
import { endsEscape, joinsOn, numbersIn, standsIn } from "../base/stands-in.js";

/** A text that grew piece by piece, and is searched as it stood at any time. */
export interface SearchableText {
  /** The first pieces. It shares its memory with the whole. */
  upTo(pieces: number): string;
  /** Whether the value stands in the first pieces, as `standsIn` has it. */
  holds(value: Json, pieces: number): boolean;
}

/** Until searches have covered this many characters, and the whole text this many times, an index would cost more than it saves. */
const cheapSearches = { characters: 2_000_000, times: 60 };

/** A value that stands in a text has each of its words there, whole. In a script without spaces, a word is a letter. */
const word = new RegExp(`${joinsOn.source}+|\\p{L}`, "gu");

function wordsIn(value: string): string[] {
  return value.match(word)?.map((own) => own.toLowerCase()) ?? [];
}

/** As it is, and as JSON writes it. */
function formsOf(value: string): string[] {
  return [...new Set([value, JSON.stringify(value).slice(1, -1)])];
}

function placesOfWords(text: string, sought: string[]): Map<string, number[]> {
  const places = new Map(
    sought
      .flatMap(formsOf)
      .flatMap(wordsIn)
      .map((own): [string, number[]] => [own, []]),
  );
  for (const { 0: found, index } of text.matchAll(word)) {
    const own = found.toLowerCase();
    (places.get(own) ?? places.get(own.replace(/v\d+$/, "")))?.push(index);
    if (endsEscape(text, index)) places.get(own.slice(1))?.push(index);
  }
  return places;
}

function firstPieceOfNumbers(pieces: string[]): Map<number, number> {
  const first = new Map<number, number>();
  for (const [index, piece] of pieces.entries())
    for (const number of numbersIn(piece)) if (!first.has(number)) first.set(number, index);
  return first;
}

/** Enough text round a place to hold the value. It cuts no word, since the rest of one could pass for the value. */
function around(text: string, place: number, value: string): string {
  const reach = 2 * value.length + 64;
  let [start, end] = [Math.max(0, place - reach), place + reach];
  while (joinsOn.test(text.charAt(start - 1))) start--;
  while (joinsOn.test(text.charAt(end))) end++;
  return text.slice(start, end);
}

/**
 * To search all that came before, for each call, takes time by the square of a conversation's length. So a long one is
 * indexed, for the texts that `sought` gives. Any other text is still found, by a search of the whole.
 */
export function searchableText(pieces: string[], sought: () => string[]): SearchableText {
  const whole = pieces.join("");
  let length = 0;
  const ends = [0, ...pieces.map((piece) => (length += piece.length))];
  const upTo = (count: number): string => whole.slice(0, ends[count]);
  let searched = 0;
  let places: Map<string, number[]> | undefined;
  let numbers: Map<number, number> | undefined;

  function placesOfRarestWord(form: string): number[] | undefined {
    const known = (places ??= placesOfWords(whole, sought()));
    const lists = wordsIn(form).map((own) => known.get(own));
    return lists.filter((list) => list !== undefined).sort((a, b) => a.length - b.length)[0];
  }

  function holdsForm(value: string, form: string, text: string): boolean {
    const candidates = placesOfRarestWord(form);
    if (!candidates) return standsIn(value, text);
    for (const place of candidates) {
      if (place >= text.length) break;
      if (standsIn(value, around(text, place, form))) return true;
    }
    return false;
  }

  return {
    upTo,
    holds(value, count) {
      const text = upTo(count);
      // One search for a number reads every number, and so costs as much as their index.
      const times = typeof value === "number" ? 1 : cheapSearches.times;
      if ((searched += text.length) <= Math.max(cheapSearches.characters, times * whole.length))
        return standsIn(value, text);
      if (typeof value === "number") return ((numbers ??= firstPieceOfNumbers(pieces)).get(value) ?? count) < count;
      if (typeof value !== "string") return standsIn(value, text);
      return formsOf(value).some((form) => holdsForm(value, form, text));
    },
  };
}
