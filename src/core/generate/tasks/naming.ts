import type { Json, JsonObject } from "../../base/json.js";
import { isIdName } from "../../prose/meaning.js";
import { wordsOf } from "../../prose/words.js";
import { labelOf } from "../details.js";
import { emailOf, isPerson } from "./twins.js";

/** The fields by which a person tells one record from another. */
export interface Naming {
  /** A title, a name or an address. */
  name: string;
  /** The day on which the record came to be, if it shows one. */
  day?: string;
  /** A record as the look-up gives it. */
  pattern: JsonObject;
}

/** The likeliest first. */
const namingFields = [
  /^(title|subject|(full |display )?name|summary|short description|label|text)$/,
  /^(product|item|customer)( name| title)?$/,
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
    [/\b(issue|pull|incident|ticket|change|article|page|alert|notification|discussion|gist|event)\b/, "title"],
    [/\b(email|message)$/, "subject"],
    [/\bcomment$/, "text"],
    [/\border$/, "product"],
  ];
  const name = required[0] ?? usual.find(([pattern]) => pattern.test(noun))?.[1] ?? "name";
  return isPerson(noun) ? { [name]: "", email: "" } : { [name]: "", created_on: "2025-01-01" };
}

/** `idKey` is the field that the user must not give, and `required` are those that the look-up must be given. */
export function namingOf(pattern: JsonObject, idKey: string | undefined, required: string[]): Naming | undefined {
  const texts = Object.keys(pattern).filter((key) => key !== idKey && typeof [pattern[key]].flat()[0] === "string");
  const [name] = [
    ...texts.filter((key) => required.includes(key)),
    ...namingFields.flatMap((field) => texts.filter((key) => field.test(spaced(key)))),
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
  const isPersonsName = /name$/i.test(name) && /^\p{Lu}\S+ \p{Lu}\S+$/u.test(ownName);
  const email = Object.keys(pattern).find((key) => isPersonsName && /\bemail$/.test(spaced(key)));
  return {
    [name]: Array.isArray(pattern[name]) ? [ownName, ...besides] : ownName,
    ...(email && { [email]: emailOf(ownName) }),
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
