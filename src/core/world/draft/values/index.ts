import type { Json } from "../../../base/json.js";
import type { Schema } from "../../../schema/schema.js";
import { sentences, slugs, titles } from "../../stock/texts.js";
import { languageOf } from "../meaning.js";
import { byDescription, jsonTexts } from "./by-description.js";
import { byFormat } from "./by-format.js";
import { byName } from "./by-name.js";
import type { Field } from "./field.js";
import { numbersByName } from "./numbers.js";

type Table = [RegExp, (field: Field) => Json[]][];

/** A pattern for names must match from the start of a word: a `context` is no `text`. */
function byWholeWords(table: Table): Table {
  return table.map(([pattern, values]) => [new RegExp(`\\b(?:${pattern.source})`), values]);
}

const [textsByName, amountsByName] = [byWholeWords(byName), byWholeWords(numbersByName)];

function lookUp(table: Table, text: string, field: Field): Json[] {
  return table.find(([pattern]) => pattern.test(text))?.[1](field) ?? [];
}

/** Texts that a person could give for a field: by its format, by its description, and by its name. */
export function* fittingTexts(field: Field, name: string, shape: Schema): Generator<Json[]> {
  // That a text is JSON does not say what it should hold.
  if (shape.format === "json") return yield jsonTexts(field);
  yield byFormat.get(shape.format ?? "")?.(field) ?? [];
  yield lookUp(byDescription, field.description, field);
  yield lookUp(textsByName, languageOf(name, shape) === "SQL" ? "sql" : field.subject, field);
}

/** Texts that say nothing of a field, of which one may still meet its pattern or length. */
export function* anyTexts(field: Field, { format = "" }: Schema): Generator<string[]> {
  yield byFormat.get(format)?.(field) ?? [];
  for (const pool of [slugs, titles, sentences]) yield pool();
  for (const values of byFormat.values()) yield values(field);
}

export function fittingNumbers(field: Field): Json[] {
  return lookUp(amountsByName, field.subject, field);
}
