import { unitNamed, unitOf } from "./meaning.js";
import { wordsOf } from "./words.js";

// The limits that a description states. These patterns would sooner miss one than misread it.

type Bounds = [low: number | undefined, high: number | undefined];

const number = String.raw`(-?\d+(?:,\d{3})*(?:\.\d+)?)(?![\d.]*[%kKMG])`;
const range = new RegExp(
  String.raw`(?:\bbetween ${number} and|(?:\bfrom |\brange:? |[(,:] ?|^|\. )${number} ?(?:to|-|–)) ?${number}(?![\d-])`,
  "i",
);
const atMost = new RegExp(
  String.raw`\b(?:at most|no more than|up to|max(?:imum)?(?: of| is|\.|:)?|not exceed) ${number}`,
  "i",
);
const atLeast = new RegExp(String.raw`\b(?:at least|min(?:imum)?(?: of| is|\.|:)?) ${number}`, "i");

/** `counts` is given what follows a number, and says whether that number is about the right thing. */
export function statedBounds(text: string, counts: (after: string) => boolean): Bounds {
  const found = (pattern: RegExp): number[] => {
    const match = pattern.exec(text);
    if (!match || !counts(text.slice(match.index + match[0].length))) return [];
    return match
      .slice(1)
      .filter(Boolean)
      .map((digits) => Number(digits.replaceAll(",", "")));
  };
  const [low, high] = found(range);
  return [low ?? found(atLeast)[0], high ?? found(atMost)[0]];
}

const measure =
  /^ ?(ms|milli\w+|s|secs?|seconds?|mins?(?!:? ?\d)|minutes?|h|hrs?|hours?|days?|weeks?|months?|years?|bytes?|[kmgt]i?b|(?:kilo|mega|giga)\w+|km|kg|miles?|dollars?|euros?|percent|thousand|[mb]illion)\b/i;
const specialValue =
  /(?<![\w.])(-?\d+),? (?:for|means|disables|to (?:disable|get|turn)|=)|\b(?:or|default(?:s to| is|:)?) (-?\d+)/gi;

/**
 * The bounds of a number. "At most 5 minutes" is none for a number of seconds, and "from 1" is none where the
 * description goes on to allow -1.
 */
export function statedRange(name: string, description: string): Bounds {
  const singular = (word: string): string => word.toLowerCase().replace(/(?<=...)s$/, "");
  const named = [...description.matchAll(/(?:^|\b(?:in|number of|how many) )(\w+)/gi)].map(([, word = ""]) => word);
  const own = [...wordsOf(name), ...named].map(singular);
  const [low, high] = statedBounds(description.replace(/\be\.g\.[^)]*/g, ""), (after) => {
    const unit = measure.exec(after)?.[1]?.toLowerCase();
    return !unit || own.includes(singular(unit)) || (unitNamed(unit) ?? unit) === unitOf(name, description);
  });
  const specials = [...description.matchAll(specialValue)].map(([, first, second]) => Number(first ?? second));
  return [
    specials.some((value) => value < (low ?? -Infinity)) ? undefined : low,
    specials.some((value) => value > (high ?? Infinity)) ? undefined : high,
  ];
}
