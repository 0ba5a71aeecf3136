import { isIdName, lastWordOf, wordSet, wordsOf } from "../../base/names.js";
import { allowedValues, type Schema } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { unitNamed } from "../units.js";
import { sentencesOf } from "./words.js";

// What a parameter is for, as far as its name and description tell.

export function unitOf(name: string, description = ""): string | undefined {
  const stated = [...description.matchAll(/(?:\b(?:in|number of) (?:euro |US |USD )?|\()(\w+)/gi)].map((match) =>
    unitNamed(match[1]),
  );
  const isMinorUnit = /\b(smallest|minor) (\w+ )?units?\b/i.test(description);
  return unitNamed(lastWordOf(name)) ?? stated.find(Boolean) ?? (isMinorUnit ? "cents" : undefined);
}

export function isMoneyName(name: string): boolean {
  return wordsOf(name).some((word) => /^(amount|price|total|cost|balance|cents)$/.test(word));
}

export function isPreviewSwitch(name: string, description = ""): boolean {
  const isNamedSo = /^(is )?(dry ?run|preview( only)?|validate only|simulate)$/.test(wordsOf(name).join(" "));
  return isNamedSo || /^(if true,? )?(\w+ ){0,4}preview\b[^.]{0,30}\bwithout \w+ing\b/i.test(description);
}

/** The text that an edit looks for, and that must stand in the file. */
export function isTextToReplace(name: string): boolean {
  return /^(old|original|find) (str|string|text|content|code)$/.test(wordsOf(name).join(" "));
}

const exactNames = wordSet(`
  email date time timestamp url uri path phone number owner repo branch ref namespace username currency code version
  host hostname ip start end at on to cc bcc recipient recipients assignee assignees iban account status state priority role`);

/** A value that is right or wrong, as against free text, which a model may put in other words. */
export function isExact(name: string, shape: Schema): boolean {
  if (mainType(shape) === undefined) return false;
  if (mainType(shape) !== "string" || allowedValues(shape) || shape.format || shape.pattern) return true;
  // A bare "code" may be a program as well as a voucher's.
  if (languageOf(name, shape) === "code" || (name === "code" && !shape.description)) return false;
  return isIdName(name) || exactNames.has(lastWordOf(name));
}

const freeNames = wordSet(`
  description body message text content contents comment comments note notes reason details prompt memo explanation
  summary instructions question answer thought goal feedback query q search keyword keywords term terms filter pattern
  selector code script expression function command sql statement`);
const placeNames = wordSet("city location destination origin place address country");

export function isPlaceName(name: string): boolean {
  return placeNames.has(lastWordOf(name));
}

/** Text that a model may fairly put in its own words or form: a message, a query, a place. A name or a title is none. */
export function isFreeText(name: string, shape: Schema): boolean {
  return (
    !isExact(name, shape) &&
    (freeNames.has(lastWordOf(name)) || isPlaceName(name) || languageOf(name, shape) !== undefined)
  );
}

/** An ID that the caller makes up, such as an idempotency key, as against one that names a record. */
export function isCallersOwnId(name: string, description = ""): boolean {
  const isOwnByName = /^(idempotency|request|correlation|trace|client|operation|nonce|external)\b/.test(
    wordsOf(name).join(" "),
  );
  return (
    isOwnByName ||
    /\b(idempoten|you (choose|generate|assign)|client-(generated|side|assigned)|of your (own|choice))/i.test(
      description,
    )
  );
}

const consequences: [value: RegExp, source: RegExp][] = [
  [
    /\b(country|currency|time ?zone|tz|lat|latitude|lon|lng|longitude|airport|iata|zip|postal|state|province)\b/,
    /\b(city|country|location|address|place|destination|origin)\b/,
  ],
  [/\b(mime|content type|extension)\b/, /\b(path|file|filename|url)\b/],
  [/^(source|from|input) lang/, /\b(text|content)\b/],
];

/** The parameters from which anyone could work this one out, as a country from its city. */
export function followsFrom(name: string, others: string[]): string[] {
  const spaced = (parameter: string): string => wordsOf(parameter).join(" ");
  const sources = consequences.flatMap(([value, source]) => (value.test(spaced(name)) ? [source] : []));
  return others.filter((other) => sources.some((source) => source.test(spaced(other))));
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
  const word = lastWordOf(name);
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

/** Whether these words name a kind of person. */
export function isPerson(subject: string): boolean {
  return /\b(customer|user|contact|employee|member|patient|person|people|guest|client|student|approver|collaborator|participant|attendee|assignee|teammate|author|agent|invitee|caller|doctor|lead|candidate|subscriber|passenger)$/.test(
    subject,
  );
}

export function isQueryName(name: string): boolean {
  return /^(q|query|search|keywords?|terms?)$/.test(lastWordOf(name));
}

/** Words for the state that a record is in. A pending order is an order, and a standing order is something else. */
export function isStateWord(word: string): boolean {
  return /^(pending|delivered|draft|active|booked|scheduled|completed|unread|paid|unpaid|archived)$/.test(word);
}

/** An object or list with such a name holds whatever its tool is about. */
export function isMereWrapper(name: string): boolean {
  return /^(items|inputs?|entries|records|data|params|args|request|body|updates)$/.test(name);
}
