import { itemAt } from "../../base/item-at.js";
import { wordsOf } from "../../base/names.js";
import { unitNamed } from "../units.js";
import { unitOf } from "./meaning.js";

// The limits that a description states. These patterns would sooner miss one than misread it.

type Bounds = [low: number | undefined, high: number | undefined];

/** It may have commas between its thousands. "50%" and "10k" are not read. */
const number = String.raw`(-?\d+(?:,\d{3})*(?:\.\d+)?)(?![\d.]*[%kKMG])`;
/** "between 1 and 5", "from 1 to 5", "(1-5)". */
const range = new RegExp(
  String.raw`(?:\bbetween ${number} and|(?:\bfrom |\brange:? |[(,:] ?|^|\. )${number} ?(?:to|-|–)) ?${number}(?![\d-])`,
  "i",
);
const atMost = new RegExp(
  String.raw`\b(?:at most|no more than|up to|max(?:imum)?(?: of| is|\.|:)?|not exceed) ${number}`,
  "i",
);
const atLeast = new RegExp(String.raw`\b(?:at least|min(?:imum)?(?: of| is|\.|:)?) ${number}`, "i");

/** `isRelevant` is given what follows a number, and says whether that number is about the right thing. */
export function statedBounds(text: string, isRelevant: (textAfter: string) => boolean): Bounds {
  const numbersIn = (pattern: RegExp): number[] => {
    const match = pattern.exec(text);
    if (!match || !isRelevant(text.slice(match.index + match[0].length))) return [];
    return match
      .slice(1)
      .filter(Boolean)
      .map((digits) => Number(digits.replaceAll(",", "")));
  };
  const [low, high] = numbersIn(range);
  return [low ?? numbersIn(atLeast)[0], high ?? numbersIn(atMost)[0]];
}

const leadingUnit =
  /^ ?(ms|milli\w+|s|secs?|seconds?|mins?(?!:? ?\d)|minutes?|h|hrs?|hours?|days?|weeks?|months?|years?|bytes?|[kmgt]i?b|(?:kilo|mega|giga)\w+|km|kg|miles?|dollars?|euros?|percent|thousand|[mb]illion)\b/i;
/** "-1 for no limit", "0 disables it", "or -1", "defaults to 0". */
const specialValue =
  /(?<![\w.])(-?\d+),? (?:for|means|disables|to (?:disable|get|turn)|=)|\b(?:or|default(?:s to| is|:)?) (-?\d+)/gi;

function singular(word: string): string {
  return word.toLowerCase().replace(/(?<=...)s$/, "");
}

/** The words that may name what a number counts: those of its name, and those as in "in days" or "number of rows". */
function wordsForUnit(name: string, description: string): string[] {
  const matches = [...description.matchAll(/(?:^|\b(?:in|number of|how many) )(\w+)/gi)];
  return [...wordsOf(name), ...matches.map((match) => itemAt(match, 1))].map(singular);
}

/**
 * The bounds of a number. "At most 5 minutes" is none for a number of seconds, and "from 1" is none where the
 * description goes on to allow -1.
 */
export function statedRange(name: string, description: string): Bounds {
  const ownUnits = wordsForUnit(name, description);
  const isInOwnUnit = (textAfter: string): boolean => {
    const unit = leadingUnit.exec(textAfter)?.[1]?.toLowerCase();
    return !unit || ownUnits.includes(singular(unit)) || (unitNamed(unit) ?? unit) === unitOf(name, description);
  };
  const withoutExamples = description.replace(/\be\.g\.[^)]*/g, "");
  const [low, high] = statedBounds(withoutExamples, isInOwnUnit);
  const specials = [...description.matchAll(specialValue)].map(([, first, second]) => Number(first ?? second));
  const allowsLower = low !== undefined && specials.some((value) => value < low);
  const allowsHigher = high !== undefined && specials.some((value) => value > high);
  return [allowsLower ? undefined : low, allowsHigher ? undefined : high];
}
