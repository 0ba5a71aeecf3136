import { isObject, type Json } from "../base/json.js";
import { wordsOf } from "../base/names.js";
import { standsIn } from "../base/stands-in.js";
import { unitOf, unitsInLarger } from "../world/draft/meaning.js";
import type { Parameter } from "./parameter.js";

// Whether a model's prose tells the user of a value that its call holds. People do not write values as JSON does.

const moment = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d))?/;
/** "1. ", "2) " and "Step 3: " at the start of a line. */
const listMark = /^\s*(\d{1,2}[.)]|\p{L}+ \d{1,2}:) /gmu;

/** "14:00", "2:00" or "2 pm". */
function namesTime(prose: string, hour: string, minute: string): boolean {
  const hours = `0?(${Number(hour)}|${Number(hour) % 12 || 12})`;
  const onTheHour = minute === "00" ? String.raw`|\s?[ap]\.?m\b` : "";
  return new RegExp(String.raw`(?<![\d:])${hours}([:.h]${minute}(?!\d)${onTheHour})`, "i").test(prose);
}

/** "March 14", "14. März 2028" or "14/03": the day of the month beside its month or year. */
function namesDay(prose: string, year: string, month: string, day: string): boolean {
  const monthName = new Date(`${year}-${month}-01`).toLocaleString("en", { month: "short", timeZone: "UTC" });
  const [ownDay, ownMonth] = [`0?${Number(day)}(st|nd|rd|th)?`, `(0?${Number(month)}|${monthName}\\p{L}*)`];
  const layouts = [
    `${ownMonth}[ ./月]{1,2}${ownDay}`,
    `${ownDay}( of)?[ ./]{1,2}${ownMonth}`,
    `${ownDay}\\.? (de )?\\p{L}+ (de )?${year}`,
  ];
  return new RegExp(`(?<!\\d)(${layouts.join("|")})(?!\\d)`, "iu").test(prose);
}

function namesMoment(prose: string, value: string): boolean {
  const [, year, month, day, hour, minute] = moment.exec(value) ?? [];
  if (!year || !month || !day) return false;
  const isDayNamed = prose.includes(`${year}-${month}-${day}`) || namesDay(prose, year, month, day);
  return isDayNamed && (!hour || !minute || namesTime(prose, hour, minute));
}

/** Where the conversation has settled the day of an instant, its time says all. */
export function namesTimeOnKnownDay(prose: string, value: Json, told: string): boolean {
  const [, year, month, day, hour, minute] = moment.exec(String(value)) ?? [];
  return !!hour && !!minute && told.includes(`${year}-${month}-${day}`) && namesTime(prose, hour, minute);
}

/** "US dollars" for USD. */
function namesCurrency(prose: string, value: string, { name }: Parameter): boolean {
  if (!/currency/i.test(name) || !/^[a-z]{3}$/i.test(value)) return false;
  const spelledOut = new Intl.DisplayNames("en", { type: "currency", fallback: "none" }).of(value);
  return spelledOut !== undefined && (standsIn(spelledOut, prose) || standsIn(`${spelledOut}s`, prose));
}

/** "I am overwriting it" for `overwrite: true`. The bare word would not do: "I will not overwrite it" has it too. */
function namesSwitch(prose: string, { name }: Parameter): boolean {
  const [verb, ...rest] = wordsOf(name);
  if (verb === undefined) return false;
  const stem = verb.replace(/e$/, "");
  const forms = [`${stem}ing`, `${stem}${stem.at(-1)}ing`, `will ${verb}`, `'ll ${verb}`];
  return forms.some((form) => standsIn(form, prose)) && rest.every((word) => standsIn(word, prose));
}

/** For a list, the prose must name each of its items, or how many there are. */
export function namesValue(prose: string, value: Json, parameter: Parameter): boolean {
  if (prose === "") return false;
  if (Array.isArray(value))
    return (
      standsIn(value.length, prose) || (value.length > 0 && value.every((item) => namesValue(prose, item, parameter)))
    );
  if (isObject(value)) return Object.values(value).some((member) => namesValue(prose, member, parameter));
  const text = prose.replace(listMark, "");
  if (standsIn(value, text)) return true;
  if (typeof value === "string") return namesMoment(text, value) || namesCurrency(text, value, parameter);
  if (typeof value !== "number") return value === true && namesSwitch(text, parameter);
  const unit = unitOf(parameter.name, parameter.description);
  return unit !== undefined && standsIn(value / (unitsInLarger[unit] ?? 1), text);
}
