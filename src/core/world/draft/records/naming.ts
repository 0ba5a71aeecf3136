import type { Json } from "../../../base/json.js";
import { instantOf, isMoment, writtenLike } from "../../../base/moments.js";
import { isIdName, wordsOf } from "../../../base/names.js";
import { emails } from "../../stock/texts.js";
import type { WorldRecord } from "../../world.js";
import type { Draft } from "../draft.js";
import { isPerson } from "../meaning.js";
import { comingTimes, pastDays } from "../values/moments.js";
import { labelsFor } from "./twins.js";

// The fields by which a person tells one row from another.

/** The likeliest first. */
const namingFields = [
  /^(title|subject|(full |display )?name|summary|short description)$/,
  /^(product|item|customer)$|^(?!first|last|given|family|file|user|type)\w+ (name|title)$/,
  /\bemail( address)?$/,
  /^(text|content|description|body|observations|tags|notes|facts)$/,
  /^label$/,
];

const spaced = (name: string): string => wordsOf(name).join(" ");

export function canName(field: string): boolean {
  return !isIdName(field) && namingFields.some((pattern) => pattern.test(spaced(field)));
}

/** Of a row's texts, those that name it best. */
export function labelAmong(texts: string[]): string[] {
  const splitName = ["first name", "last name"].flatMap((part) => texts.filter((field) => spaced(field) === part));
  const named = namingFields.flatMap((pattern) =>
    texts.filter((field) => pattern.test(spaced(field)) && canName(field)),
  );
  return splitName.length === 2 ? splitName : named.slice(0, 1);
}

/** People name these by their time. */
const isAppointment = /\b(slot|appointment|reservation|booking|shift|visit)$/;

/** The field that names a row, where no tool shows one. */
const usualLabels: [RegExp, string][] = [
  [/\b(comment|message|reply|note)$/, "text"],
  [/\b(issue|pull|incident|ticket|change|article|page|alert|notification|discussion|gist|event|task|card)\b/, "title"],
  [/\bemail$/, "subject"],
  [/^order$/, "product"],
  [/\b(invoice|payment|charge|refund|transaction|transfer|expense|dispute|subscription|intent|order)$/, "description"],
];

export function isDayOfMaking(field: string, [value]: Json[]): boolean {
  return /^(created|placed|opened|ordered|issued|sent)\b|^(order )?date$/.test(spaced(field)) && isMoment(value);
}

/** A record's fields with its label and its day. Where no result has a shape, it gets the usual ones that it lacks. */
export function namingOf(
  noun: string,
  given: Record<string, Json[]>,
  { isShaped, label: declared }: { isShaped: boolean; label?: string[] },
  { now }: Draft,
): Pick<WorldRecord, "fields" | "label" | "day"> {
  const texts = Object.keys(given).filter((field) => typeof [given[field]?.[0]].flat()[0] === "string");
  const named = labelAmong(texts);
  const start = texts.find((field) => /^(start|begin|date|time)/.test(field) && isMoment(given[field]?.[0]));
  const byTime = isAppointment.test(noun) && !(isShaped && !start) && !/^(title|subject|name)$/.test(named[0] ?? "");
  const usual = isShaped ? [] : [usualLabels.find(([pattern]) => pattern.test(noun))?.[1] ?? "name"];
  const label = declared ?? (byTime ? [start ?? "starts_at"] : named.length > 0 ? named : usual);

  const fields = { ...given };
  for (const field of label) {
    const isList = Array.isArray(given[field]?.[0]);
    const values = byTime ? comingTimes(now) : labelsFor(noun, spaced(field));
    const fitsLayout = (value: string): Json =>
      isMoment(given[field]?.[0]) && isMoment(value) ? writtenLike(given[field][0], instantOf(value, now), now) : value;
    if (values.length > 0) fields[field] = values.map((value) => (isList ? [value] : fitsLayout(value)));
  }
  const day = Object.entries(fields).find(([field, values]) => isDayOfMaking(field, values))?.[0];
  if (day || isShaped || byTime) return { fields, label, day };
  if (isPerson(noun)) return { fields: { ...fields, email: fields.email ?? emails() }, label };
  return { fields: { ...fields, created_on: pastDays(now) }, label, day: "created_on" };
}

/** The field into which people write requests, where the rows are messages or the like. */
export function inboxFieldOf(noun: string, fields: string[]): string | undefined {
  if (!/\b(message|email|ticket|issue|notification|comment|incident|task)$/.test(noun)) return undefined;
  return fields.find((field) => /^(text|body|content|description)$/.test(field)) ?? "body";
}
