import { itemAt } from "../../../base/item-at.js";
import { dayMs, isMoment, shifted } from "../../../base/moments.js";
import { wordsOf } from "../../../base/names.js";
import type { Row } from "../../../domain/world.js";
import type { Draft } from "../draft.js";
import { aboutPerson, peopleIn } from "./people.js";

// Names that are alike at a glance. In each family no name is part of another, so only one fits what the user says.

const platforms = ["Android", "iOS", "Safari", "Firefox", "Windows", "Linux"];
const formats = ["CSV", "PDF", "XML", "JSON", "Excel", "ZIP"];
const services = ["billing", "search", "login", "export", "payment", "report"];
const cities = ["Dublin", "Denver", "Toronto", "Sydney", "Nairobi", "Lisbon"];
const months = ["January", "February", "March", "April", "June", "July"];
const colours = ["green", "grey", "blue", "black", "red", "orange"];

type Family = [pattern: string, words: string[]];

const codeNames = ["Atlas", "Juniper", "Harbor", "Summit", "Willow", "Beacon"];

/** Anything can have such a name. */
const anything: Family[] = [
  ["* North", codeNames],
  ["* South", codeNames],
  ["* Central", codeNames],
];

/** Matched against the kind of record and its field. The first match counts. */
// prettier-ignore
const familiesBySubject: [RegExp, Family[]][] = [
  [/\b(observation|tag|fact)s?$/, [["Owned by the * office", cities], ["Due for review in *", months]]],
  [/\b(invoice|payment|charge|refund|transaction|transfer|expense|dispute|subscription|intent|price|plan|standing order)\b/, [["Hosting for *", months], ["Rent for the * office", cities]]],
  [/\b(product|item|order)\b/, [["Trail tent, *", colours], ["Laptop stand, *", colours], ["Office chair, *", colours]]],
  [/\b(issue|incident|ticket|bug|alert|notification|comment|message|reply|thread)\b/, [
    ["Login times out on *", platforms], ["* export fails for large files", formats], ["The * service returns old data", services],
  ]],
  [/\b(activity|step|version)$/, [["Approval by the * office", cities]]],
  [/\b(pull|change|changeset|commit|run|job|workflow|script|task|card|todo)\b/, [["Upgrade the * service", services], ["Speed up the * export", formats]]],
  [/\b(channel|repo|repository|branch|bucket|database|table|queue|label|service|app|site|environment)\b/, [["team-*", services], ["ops-*", services]]],
  [/\b(group|team|category|account|company|organization|workspace|knowledge)\b/, [["* support", cities], ["* sales", cities]]],
  [/\b(event|meeting|calendar)\b/, [["Review of the * service", services], ["Visit to the * office", cities]]],
  [/\b(page|document|doc|article|note|project|milestone|report|file|folder|draft|email|gist|post)\b/, [["* budget review", months], ["Onboarding for the * office", cities], ["Plan for the * service", services]]],
  [/\b(vendor|supplier|merchant|payee|partner)\b/, [["* Office Supply", codeNames], ["* Freight", codeNames]]],
  [/\bvariable\b/, [["Delivery address in *", cities]]],
];

function familiesFor(noun: string, field: string): string[][] {
  const find = (subject: string): Family[] | undefined =>
    familiesBySubject.find(([pattern]) => pattern.test(subject))?.[1];
  return (find(field) ?? find(noun.split(" ").at(-1) ?? "") ?? find(noun) ?? anything).map(([pattern, words]) =>
    words.map((word) => pattern.replace("*", word)),
  );
}

/** Labels that are unlike each other come first. */
export function labelsFor(noun: string, field: string): string[] {
  const families = familiesFor(noun, field);
  return itemAt(families, 0).flatMap((_, index) => families.map((family) => itemAt(family, index)));
}

/** People who share a first name or a last one with the first of them. */
function namesakes(people: string[], start: number): string[] {
  const partsOf = (index: number): string[] => itemAt(people, start + index).split(" ");
  const name = (first: number, last: number): string => `${partsOf(first)[0]} ${partsOf(last).at(-1)}`;
  return [name(0, 0), name(0, 1), name(1, 0), name(0, 2), name(2, 0), name(0, 3)];
}

/** Families of six rows, each with only the fields that tell it from the others. `pattern` is a row of the record. */
export function twinsOf(noun: string, label: string[], pattern: Row, { declared, now }: Draft): Row[][] {
  const [field] = label;
  if (field === undefined) return [];
  const people = peopleIn(declared.locale);
  if (field in aboutPerson(noun, pattern, itemAt(people, 0)))
    return [8, 12, 16, 20].map((start) => namesakes(people, start).map((person) => aboutPerson(noun, pattern, person)));
  const own = pattern[field];
  if (isMoment(own))
    return [1, 8].map((days) =>
      [0, 1, 2, 7, 8, 14].map((later) => ({ [field]: shifted(own, (days + later) * dayMs, now) })),
    );
  const families = familiesFor(noun, wordsOf(field).join(" "));
  return families.map((family) => family.map((name) => ({ [field]: Array.isArray(own) ? [name] : name })));
}
