import { itemAt } from "../../../base/item-at.js";
import type { Json } from "../../../base/json.js";
import { squash, wordsOf } from "../../../base/names.js";
import type { Row } from "../../../domain/world.js";
import { drawn } from "../../stock/pool.js";
import { isPerson } from "../meaning.js";

// What a row says of a person agrees with one name.

function emailOf(person: string): string {
  return `${person.split(" ").map(squash).join(".").replaceAll("ß", "ss")}@example.com`;
}

/** What a field of this kind of record holds of a person, if it is about one. */
function partOf(noun: string, field: string): ((person: string) => string) | undefined {
  const words = wordsOf(field).join(" ");
  if (/\b(first|given) name$/.test(words)) return (person) => person.replace(/ .*/, "");
  if (/\b(last|family) name$|^surname$/.test(words)) return (person) => person.replace(/^\S+ /, "");
  if (/\bemail( address)?$/.test(words)) return emailOf;
  if (/^(user ?name|login)$/.test(words)) return squash;
  const isName =
    words === "full name" ||
    (isPerson(noun) && /^((display|real) )?name$/.test(words)) ||
    (isPerson(words.replace(/ name$/, "")) && / name$|^customer$/.test(words));
  return isName ? (person) => person : undefined;
}

/** The fields of a row that are about a person, as they are for this one. */
export function aboutPerson(noun: string, pattern: Row, person: string): Row {
  const fields = Object.keys(pattern).filter((field) => typeof pattern[field] === "string");
  return Object.fromEntries(
    fields.flatMap((field) => (partOf(noun, field) ? [[field, partOf(noun, field)?.(person) ?? null]] : [])),
  );
}

export function peopleIn(locale = "en"): string[] {
  const byLanguage = drawn("people")();
  return byLanguage[locale.slice(0, 2)] ?? (byLanguage.en as string[]);
}

/** For each field that is about a person, its value in the rows of one person after another. */
export function peopleFieldsOf(noun: string, pattern: Row, locale: string | undefined): Record<string, Json[]> {
  const rows = peopleIn(locale).map((person) => aboutPerson(noun, pattern, person));
  const phones = Object.entries(pattern).filter(
    ([field, value]) => /phone|mobile/i.test(field) && typeof value === "string",
  );
  return Object.fromEntries([
    ...Object.keys(itemAt(rows, 0)).map((field) => [field, rows.map((row) => row[field] ?? null)] as const),
    ...phones.map(
      ([field, phone]) =>
        [field, rows.map((_, index) => `${phone as string}`.replace(/\d\d$/, `${30 + index}`))] as const,
    ),
  ]);
}

/** An ID such as `nora_lind_4821` holds its person's name. `people` are the fields of the rows in turn, and `sample` has the ID's pattern. */
export function withOwnName(id: Json, sample: Row, people: Record<string, Json[]>, index: number): Json {
  if (typeof id !== "string") return id;
  const partsOf = (value: Json | undefined): string[] => `${value as string}`.split(" ").map(squash);
  const swaps = new Map(
    Object.entries(people).flatMap(([field, values]) => {
      const own = partsOf(values[index % values.length]);
      return partsOf(sample[field]).map((part, place) => [part, own[place] ?? part] as const);
    }),
  );
  return id.replace(/[a-z]+/g, (word) => swaps.get(word) ?? word);
}
