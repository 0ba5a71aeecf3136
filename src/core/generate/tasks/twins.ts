import { itemAt } from "../../base/item-at.js";
import { isPerson } from "../../world/draft/meaning.js";
import { fullNames } from "../../world/draft/values/by-name.js";
import { shuffled } from "../random.js";

// Names that are alike at a glance. In each family no name is part of another, so only one fits what the user says.

const platforms = ["Android", "iOS", "Safari", "Firefox", "Windows", "Linux"];
const formats = ["CSV", "PDF", "XML", "JSON", "Excel", "ZIP"];
const services = ["billing", "search", "login", "export", "payment", "report"];
const cities = ["Dublin", "Denver", "Toronto", "Sydney", "Nairobi", "Lisbon"];
const months = ["January", "February", "March", "April", "June", "July"];
const colours = ["green", "grey", "blue", "black", "red", "orange"];

type Family = [pattern: string, words: string[]];

const documents: Family[] = [
  ["* budget review", months],
  ["Onboarding for the * office", cities],
  ["Plan for the * service", services],
];

/** Matched against the kind of record and its field. The first match counts. */
const familiesBySubject: [RegExp, Family[]][] = [
  [
    /\b(observation|tag|note|fact)s?$/,
    [
      ["Owned by the * office", cities],
      ["Due for review in *", months],
    ],
  ],
  [
    /\b(product|item|order)\b/,
    [
      ["Trail tent, *", colours],
      ["Laptop stand, *", colours],
      ["Office chair, *", colours],
    ],
  ],
  [
    /\b(issue|incident|ticket|bug|alert|notification|comment|message)\b/,
    [
      ["Login times out on *", platforms],
      ["* export fails for large files", formats],
      ["The * service returns old data", services],
    ],
  ],
  [/\b(activity|task|step|version)$/, [["Approval by the * office", cities]]],
  [
    /\b(pull|change|changeset|commit|run|job|workflow|script)\b/,
    [
      ["Upgrade the * service", services],
      ["Speed up the * export", formats],
    ],
  ],
  [/\b(group|team|category|account|company|knowledge)\b/, [["* support", cities]]],
  [/\bvariable\b/, [["Delivery address in *", cities]]],
];

/** People who share a first name or a last one with the first of them. */
function namesakes(random: () => number): string[] {
  const people = shuffled(fullNames(), random).map((name) => name.split(" "));
  const name = (first: number, last: number): string => `${itemAt(people, first)[0]} ${itemAt(people, last).at(-1)}`;
  return [name(0, 0), name(0, 1), name(1, 0), name(0, 2), name(2, 0), name(0, 3)];
}

/** Whether a field of a kind of record names a person, as the "email" of an "order" does. */
export function namesPerson(noun: string, field: string): boolean {
  return /\bemail\b/.test(field) || isPerson(field) || (isPerson(noun) && /^(full |display )?name$/.test(field));
}

/** Six near twins for a field of a kind of record. For an email address they are the people's names. */
export function twinsFor(noun: string, field: string, random: () => number): string[] {
  if (namesPerson(noun, field)) return namesakes(random);
  const familiesOf = (subject: string): Family[] | undefined =>
    familiesBySubject.find(([pattern]) => pattern.test(subject))?.[1];
  const [pattern, words] = itemAt(shuffled(familiesOf(field) ?? familiesOf(noun) ?? documents, random), 0);
  return shuffled(words, random).map((word) => pattern.replace("*", word));
}

export const twinDays = ["2025-03-14", "2025-03-04", "2025-04-14", "2025-02-14", "2025-03-24", "2025-05-09"];
