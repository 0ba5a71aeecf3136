import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType } from "../schema/shapes.js";
import { sentencesOf, wordSet, wordsOf } from "./words.js";

// What a parameter is for, as far as its name and description tell.

const unitSpellings: [unit: string, spelling: RegExp][] = [
  ["milliseconds", /^(ms|millis|milliseconds)$/],
  ["seconds", /^(secs?|seconds)$/],
  ["minutes", /^(mins|minutes)$/],
  ["hours", /^hours$/],
  ["days", /^days$/],
  ["cents", /^cents$/],
  ["meters", /^(meters|metres)$/],
  ["grams", /^grams$/],
];

export function unitNamed(word = ""): string | undefined {
  return unitSpellings.find(([, spelling]) => spelling.test(word))?.[0];
}

export function unitOf(name: string, description = ""): string | undefined {
  const stated = [...description.matchAll(/\b(?:in|number of) (\w+)/gi)].map((match) => unitNamed(match[1]));
  return unitNamed(wordsOf(name).at(-1)) ?? stated.find(Boolean);
}

export function isIdName(name: string): boolean {
  return /^(ids?|uuid|guid|sha|arn|sku)$/.test(wordsOf(name).at(-1) ?? "");
}

const exactNames = wordSet(`
  email date time timestamp url uri path phone number owner repo branch ref namespace username currency code version
  host hostname ip start end at on`);

/** A value that is right or wrong, as against free text, which a model may put in other words. */
export function isExact(name: string, shape: Schema): boolean {
  if (mainType(shape) === undefined) return false;
  if (mainType(shape) !== "string" || allowedValues(shape) || shape.format || shape.pattern) return true;
  // A bare "code" may be a program as well as a voucher's.
  if (languageOf(name, shape) === "code" || (name === "code" && !shape.description)) return false;
  return isIdName(name) || exactNames.has(wordsOf(name).at(-1) ?? "");
}

const consequences: [value: RegExp, source: RegExp][] = [
  [
    /\b(country|currency|time ?zone|tz|lat|latitude|lon|lng|longitude|airport|iata|zip|postal|state|province)\b/,
    /\b(city|country|location|address|place|destination|origin)\b/,
  ],
  [/\b(mime|content type|extension)\b/, /\b(path|file|filename|url)\b/],
  [/^(source|from|input) lang/, /\b(text|content)\b/],
];

/** Whether anyone could work one parameter out from the others, as a country from its city. */
export function followsFrom(name: string, others: string[]): boolean {
  const [own = "", ...rest] = [name, ...others].map((parameter) => wordsOf(parameter).join(" "));
  return consequences.some(([value, source]) => value.test(own) && rest.some((other) => source.test(other)));
}

/** Such a sentence weighs reading against writing, or speaks of another tool. It forbids nothing. */
const hedged =
  /\b(if|unless|when|or write|prefer\w*|default|instead)\b|(\bnot|n't|\bnon)[- ](\w+ )?read[- ]only|\bfor\b.*\buse (?!this|it\b)|\buse (?!this|it\b)\S+ (tool )?for\b/i;

/** The sentences of a description that hold without a condition. */
export function rulesIn(description: string): string[] {
  return sentencesOf(description.slice(0, 4000)).filter((sentence) => !hedged.test(sentence));
}

export function saysReadOnly(description: string): boolean {
  return rulesIn(description).some((rule) => /\bread[- ]only\b|\bonly SELECT\b|\bSELECT (\w+ )?only\b/i.test(rule));
}

export type Language = "SQL" | "shell" | "code" | "URL";

/** The language of a string that is really a program. */
export function languageOf(name: string, shape: Schema): Language | undefined {
  if (mainType(shape) !== "string" || allowedValues(shape) || shape.pattern) return undefined;
  const word = wordsOf(name).at(-1) ?? "";
  const description = shape.description ?? "";
  if (word === "sql" || (/^(query|statement)$/.test(word) && /\b(SQL|SELECT)\b/.test(description))) return "SQL";
  if (/^(command|cmd|script)$/.test(word) && /\b(shell|bash|terminal|command|CLI)\b|^$/i.test(description))
    return "shell";
  const runs = /\b(javascript|python|execut|evaluat|run\b|script (content|code))|=>/i.test(description);
  if (/^(code|script|expression|function)$/.test(word) && runs && !/to (check|validate|format|lint)/i.test(description))
    return "code";
  const fetches = /\b(fetch|navigate|request|call|download|open|visit)\b/i.test(description);
  return /^(urls?|endpoint)$/.test(word) && fetches ? "URL" : undefined;
}
