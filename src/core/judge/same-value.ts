import { equal, type Json } from "../base/json.js";
import { squash } from "../prose/words.js";

const moment = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?\s?(Z|[+-]\d\d:?\d\d)?)?$/i;

const isClock = (text: string): boolean => /^\d\d:\d\d/.test(text);

/** Whether two texts name one instant or day; `undefined` where either is no ISO date or time. */
function sameMoment(a: string, b: string): boolean | undefined {
  const [first, second] = [a, b].map((text) => moment.exec(isClock(text) ? `2000-01-01T${text}` : text));
  if (!first || !second) return undefined;
  if (!first[2] || !second[2]) return first[1] === second[1];
  // Without its zone, a time is compared by the clock.
  const instant = ([, day, time, seconds = "", zone]: string[]): string =>
    `${day}T${time}${seconds}${first[4] && second[4] ? zone : "Z"}`.toUpperCase();
  if (instant(first) === instant(second)) return true;
  // Date.parse rolls 30 February over into March.
  const exists = ([, day = ""]: string[]): boolean => new Date(day).toJSON()?.startsWith(day) ?? false;
  return exists(first) && Date.parse(instant(first)) === Date.parse(instant(second));
}

function secondsOf(duration: string): number | undefined {
  const parts = /^P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/.exec(duration);
  return parts
    ? [604_800, 86_400, 3600, 60, 1].reduce((sum, size, index) => sum + size * Number(parts[index + 1] ?? 0), 0)
    : undefined;
}

/** Whether two values mean the same, however they are written. In doubt, they do. */
export function sameValue(asked: Json, given: Json): boolean {
  if (equal(asked, given)) return true;
  if (typeof asked === "object" || typeof given === "object") return false;
  const [a, b] = [String(asked).trim(), String(given).trim()];
  if ([a, b].every((text) => text !== "" && Number.isFinite(Number(text)))) return Number(a) === Number(b);
  const moments = sameMoment(a, b);
  if (moments !== undefined) return moments;
  if (secondsOf(a) !== undefined && secondsOf(b) !== undefined) return secondsOf(a) === secondsOf(b);
  return squash(a) === squash(b);
}

/** A date or time that comes back in another layout, such as 02/21/2028, cannot be told from the one that was asked. */
export function isRelaidMoment(asked: Json, given: Json): boolean {
  if (typeof asked !== "string" || typeof given !== "string") return false;
  if (isClock(asked) === isClock(given) && sameMoment(asked, given) !== undefined) return false;
  const layoutOf = (text: string): string => text.replace(/\d/g, "0");
  return (isClock(asked) || /^\d+[-/.]\d\d[-/.]\d{2,4}(?![\d.-])/.test(asked)) && layoutOf(asked) !== layoutOf(given);
}

/** One text is the other with something around it, such as a path made absolute or an ID given its prefix. */
export function isDressedUp(asked: Json, given: Json): boolean {
  if (typeof asked !== "string" || typeof given !== "string") return false;
  const [short = "", long = ""] = [asked, given]
    .map((text) => text.toLowerCase().replace(/^[.~]\//, ""))
    .sort((a, b) => a.length - b.length);
  const at = long.indexOf(short);
  const isCut = /^[/\\:#\s]?$/.test(long.charAt(at - 1)) && /^[/\s]?$/.test(long.charAt(at + short.length));
  return short.length > 0 && at >= 0 && isCut;
}
