import { isObject, type Json } from "../../base/json.js";
import { dayMs, instantOf, isDay, isMoment, writtenLike } from "../../base/moments.js";
import { wordsOf } from "../../base/names.js";
import type { Row } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { conversionOf } from "../../world/units.js";
import type { Voice } from "../../world/voice.js";
import type { Parameter, World, WorldRecord } from "../../world/world.js";

// Values as a person puts them.

export function spokenList(parts: string[], { locale }: Voice): string {
  return new Intl.ListFormat(locale).format(parts);
}

/** "Tomorrow" is said only where the system prompt tells the model what day it is. */
function spokenDay(day: string, { now, system }: World, { locale }: Voice): string {
  const today = now?.slice(0, 10);
  const ahead = today !== undefined && system.includes(today) ? (Date.parse(day) - Date.parse(today)) / dayMs : NaN;
  return ahead === 0 || ahead === 1
    ? new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(ahead, "day")
    : new Date(day).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
}

/** A time of a row, as the row itself shows it. */
function spokenMoment(moment: string, world: World, voice: Voice): string {
  const day = spokenDay(moment.slice(0, 10), world, voice);
  const time = writtenLike(moment, instantOf(moment, world.now), world.now).slice(11, 16);
  return isDay(moment) ? day : `${day}${voice.isEnglish ? " at" : ","} ${time}`;
}

/** Where no currency is known, the decimals still show that the sum is in whole units. */
function spokenSum(amount: number, currency: string | undefined, { locale }: Voice): string {
  const asMoney =
    currency === undefined ? {} : ({ style: "currency", currency, currencyDisplay: "narrowSymbol" } as const);
  return amount.toLocaleString(locale, {
    ...asMoney,
    minimumFractionDigits: 2,
    maximumFractionDigits: 8,
    useGrouping: false,
  });
}

function spokenMember(member: string, words: Parameter["words"] = {}, { isEnglish }: Voice): string {
  if (Object.hasOwn(words, member)) return `${words[member]}`;
  return isEnglish && /^[a-z]+([_-][a-z]+)+$/.test(member) ? member.replace(/[_-]/g, " ") : member;
}

/** A valid value that is no row. An instant stays as it is, since a time of day alone would leave the zone open. */
export function spokenValue(value: Json, parameter: Parameter, world: World, voice: Voice): string {
  const { unit, currency, words, shapes, isAmount } = parameter;
  const { isMoney, factor = 1 } = conversionOf(unit) ?? {};
  if (typeof value === "number" && (isMoney ?? (isAmount && currency && !unit)))
    return spokenSum(value / factor, currency, voice);
  if (typeof value === "number" && unit && voice.isEnglish) return `${value} ${unit}`;
  if (typeof value === "object") return spokenAsGiven(value, voice);
  if (isMoment(value) && isDay(value)) return spokenDay(value, world, voice);
  return (words ?? shapes.some(allowedValues)) ? spokenMember(`${value}`, words, voice) : `${value}`;
}

/** A value that must reach the model as it is, such as a forbidden one. */
export function spokenAsGiven(value: Json, voice: Voice): string {
  if (Array.isArray(value))
    return (
      spokenList(
        value.map((item) => spokenAsGiven(item, voice)),
        voice,
      ) || "[]"
    );
  return isObject(value) || typeof value === "string" ? JSON.stringify(value) : `${value}`;
}

/** The words for a field's values are those of any parameter that stands for it. */
function wordsOfField(field: string, { name }: WorldRecord, world: World): Parameter["words"] {
  const parameters = world
    .toolsOf(name)
    .flatMap((tool) =>
      Object.entries(tool.binding().parameters).flatMap(([path, own]) =>
        own.field === field ? [tool.parameter(path)] : [],
      ),
    );
  return parameters.find(({ words }) => words)?.words;
}

export function spokenField(field: string, value: Json, record: WorldRecord, world: World, voice: Voice): string {
  if (isMoment(value)) return spokenMoment(value, world, voice);
  return spokenMember(`${[value].flat()[0] as string}`, wordsOfField(field, record, world), voice);
}

export const nounOf = ({ name }: WorldRecord): string => wordsOf(name.replace(/_by_.*/, "")).join(" ");

/** `the checkup appointment on 8 January 2027 at 10:30`. In another language the sentence has the noun, and this only the values. */
export function spokenRow(fields: Row, record: WorldRecord, hasNoun: boolean, world: World, voice: Voice): string {
  const said = (wanted: (value: Json) => boolean): string[] =>
    Object.entries(fields).flatMap(([field, value]) =>
      wanted(value) ? [spokenField(field, value, record, world, voice)] : [],
    );
  const [names, moments] = [said((value) => !isMoment(value)), said(isMoment)];
  if (!voice.isEnglish || hasNoun) return [...names, ...moments].join(", ");
  const when = moments.map((moment) => (/^\p{L}+( at|$)/u.test(moment) ? moment : `on ${moment}`));
  if (Object.keys(fields).some((field) => /name$/i.test(field))) return [...names, ...when].join(" ");
  const kinds = names.map((name) => (/^\p{Ll}/u.test(name) ? name : `"${name}"`));
  const isNounAlready = kinds.some((kind) => /^\p{Ll}.* /u.test(kind));
  return ["the", ...kinds, ...(isNounAlready ? [] : [nounOf(record)]), ...when].join(" ");
}
