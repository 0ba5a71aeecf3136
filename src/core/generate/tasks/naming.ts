import type { Json, JsonObject } from "../../base/json.js";
import { isIdName, wordsOf } from "../../base/names.js";
import { nameAt, valueAt } from "../../base/pointer.js";
import { isPerson } from "../../world/draft/meaning.js";
import { labelOf } from "../details.js";
import { fieldPathsIn } from "../stand-ins/records.js";

/** The fields by which a person tells one record from another. */
export interface Naming {
  /** A title, a name or an address. */
  name: string;
  /** The day on which the record came to be, if it shows one. */
  day?: string;
  /** The fields of a record as the look-up gives it, by name. */
  pattern: JsonObject;
}

/** The likeliest first. */
const namingFields = [
  /^(title|subject|(full |display )?name|summary|short description|label|text)$/,
  /^(product|item|customer)$|^(?!first|last|given|family|file|user|type)\w+ (name|title)$/,
  /\bemail( address)?$/,
  /^(description|observations|tags|notes|facts)$/,
];

const spaced = (name: string): string => wordsOf(name).join(" ");

export function canName(field: string): boolean {
  return !isIdName(field) && namingFields.some((pattern) => pattern.test(spaced(field)));
}

/** A record for a look-up whose results nobody has described. `required` are the fields that it must be given. */
export function plainPattern(noun: string, required: string[]): JsonObject {
  const usual: [RegExp, string][] = [
    [/\bcomment$/, "text"],
    [/\b(issue|pull|incident|ticket|change|article|page|alert|notification|discussion|gist|event)\b/, "title"],
    [/\b(email|message)$/, "subject"],
    [/\border$/, "product"],
  ];
  const name = required[0] ?? usual.find(([pattern]) => pattern.test(noun))?.[1] ?? "name";
  return isPerson(noun) ? { [name]: "", email: "" } : { [name]: "", created_on: "2025-01-01" };
}

export interface NamingLimits {
  /** The field that the user must not give. */
  idKey: string | undefined;
  /** Those that the look-up must be given. */
  required: string[];
  /** Whether the user may name a record by this field. */
  suits(field: string): boolean;
}

export function namingOf(record: JsonObject, { idKey, required, suits }: NamingLimits): Naming | undefined {
  const own = fieldPathsIn(record).map((path): [string, Json] => [nameAt(path), valueAt(record, path) ?? null]);
  const hasSplitName = own.some(([key]) => spaced(key) === "last name");
  const pattern: JsonObject = { ...(hasSplitName && { name: "" }), ...Object.fromEntries(own) };
  const texts = Object.keys(pattern).filter((key) => key !== idKey && typeof [pattern[key]].flat()[0] === "string");
  const [name] = [
    ...texts.filter((key) => required.includes(key)),
    ...namingFields.flatMap((field) => texts.filter((key) => field.test(spaced(key)) && suits(key))),
  ];
  const day = texts.find(
    (key) =>
      /^(created|placed|opened|ordered|issued|sent)\b|^(order )?date$/.test(spaced(key)) &&
      /^\d{4}-\d\d-\d\d/.test(`${pattern[key]}`),
  );
  return name === undefined ? undefined : { name, day, pattern };
}

/** The fields of the row with this name and day. `besides` are further items, where the name stands in a list. */
export function fieldsOf({ name, day, pattern }: Naming, ownName: string, ownDay: string, besides: Json[]): JsonObject {
  return {
    [name]: Array.isArray(pattern[name]) ? [ownName, ...besides] : ownName,
    ...(day && { [day]: `${pattern[day]}`.length > 10 ? `${ownDay}T12:00:00Z` : ownDay }),
  };
}

function sayField(field: string, value: string, { day, pattern }: Naming): string {
  const words = spaced(field);
  if (field === day) return / (on|at)$/.test(words) ? `${words.slice(0, -2)}on ${value}` : `dated ${value}`;
  if (Array.isArray(pattern[field])) return `whose ${labelOf(field)} include "${value}"`;
  if (words === "title") return `titled "${value}"`;
  return /^(full |display )?name$/.test(words) ? `named "${value}"` : `with the ${labelOf(field)} "${value}"`;
}

/** `the issue titled "Login times out on iOS", created on 2025-03-14` */
export function sayRecord(noun: string, sought: Record<string, string>, naming: Naming): string {
  const fields = Object.entries(sought).map(([field, value]) => sayField(field, value, naming));
  return `the ${noun} ${fields.join(", ")}`;
}
