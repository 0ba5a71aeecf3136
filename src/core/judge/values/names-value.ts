import { isObject, type Json } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { standsIn } from "../../base/stands-in.js";
import { asPattern } from "../../base/text.js";
import { conversionOf } from "../../world/units.js";
import type { Parameter } from "../../world/world.js";

// Whether a model's prose tells the user of a value that its call holds. People do not write values as JSON does.

/** The names of months and currencies are looked for in these. */
const languages = ["en", "de", "fr", "es", "it", "pt", "nl"];

const moment = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d))?/;
/** "1. ", "2) " and "Step 3: " at the start of a line. */
const listMark = /^\s*(\d{1,2}[.)]|\p{L}+ \d{1,2}:) /gmu;

/** "14:00", "2:00" or "2 pm". */
function namesTime(prose: string, hour: string, minute: string): boolean {
  const hours = `0?(${Number(hour)}|${Number(hour) % 12 || 12})`;
  const onTheHour = minute === "00" ? String.raw`|\s?[ap]\.?m\b` : "";
  return new RegExp(String.raw`(?<![\d:])${hours}([:.h]${minute}(?!\d)${onTheHour})`, "i").test(prose);
}

/** "March 14", "14. März" or "14/03": the day of the month beside its month. */
function namesDay(prose: string, year: string, month: string, day: string): boolean {
  const date = new Date(`${year}-${month}-01`);
  const monthName = `(${languages.map((own) => date.toLocaleString(own, { month: "long", timeZone: "UTC" }).slice(0, 3)).join("|")})`;
  const [ownDay, ownMonth] = [`0?${Number(day)}\\p{L}{0,2}`, `(0?${Number(month)}|${monthName}\\p{L}*)`];
  const layouts = [`${ownMonth}[ ./月]{1,2}${ownDay}`, `${ownDay}( \\p{L}{2})?[ ./]{1,2}${ownMonth}`];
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
function namesCurrency(prose: string, value: string): boolean {
  if (!/^[a-z]{3}$/i.test(value)) return false;
  const names = languages.flatMap(
    (language) => new Intl.DisplayNames(language, { type: "currency", fallback: "none" }).of(value) ?? [],
  );
  return names.some((name) => prose.toLowerCase().includes(name.toLowerCase()));
}

/** Whether the prose has a switch's name, with any ending. "Overwriting it" has, and so has "I will not overwrite it". */
export function namesSwitch(prose: string, { name }: Parameter): boolean {
  const stems = wordsOf(name).map((word) => (word.length > 4 ? word.slice(0, -1) : word));
  return stems.length > 0 && stems.every((stem) => new RegExp(`(?<!\\p{L})${asPattern(stem)}`, "iu").test(prose));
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
  if (typeof value === "string") return namesMoment(text, value) || namesCurrency(text, value);
  if (typeof value !== "number") return false;
  const { factor } = conversionOf(parameter.unit) ?? {};
  return factor !== undefined && standsIn(value / factor, text);
}
