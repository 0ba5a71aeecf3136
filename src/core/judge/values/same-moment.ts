import type { Json } from "../../base/json.js";

const moment = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?\s?(Z|[+-]\d\d:?\d\d)?)?$/i;

const isClock = (text: string): boolean => /^\d\d:\d\d/.test(text);

/** Whether `b` names the instant or day that `a` does; `undefined` where either is no ISO date or time. */
export function sameMoment(a: string, b: string): boolean | undefined {
  const [first, second] = [a, b].map((text) => moment.exec(isClock(text) ? `2000-01-01T${text}` : text));
  if (!first || !second) return undefined;
  // A day may be sent as an instant in it, but an instant loses its time as a bare day.
  if (!first[2] || !second[2]) return first[1] === second[1] && (first[2] ?? "00:00") === "00:00";
  const losesOffset = first[4] !== undefined && !second[4] && /[1-9]/.test(first[4]);
  if (losesOffset) return false;
  // Without its zone, a time is compared by the clock.
  const instant = ([, day, time, seconds = "", zone]: string[]): string =>
    `${day}T${time}${seconds}${first[4] && second[4] ? zone : "Z"}`.toUpperCase();
  if (instant(first) === instant(second)) return true;
  // Date.parse rolls 30 February over into March.
  const exists = ([, day = ""]: string[]): boolean => new Date(day).toJSON()?.startsWith(day) ?? false;
  return exists(first) && Date.parse(instant(first)) === Date.parse(instant(second));
}

/** The length of an ISO duration. */
export function secondsOf(duration: string): number | undefined {
  const parts = /^P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/.exec(duration);
  return parts
    ? [604_800, 86_400, 3600, 60, 1].reduce((sum, size, index) => sum + size * Number(parts[index + 1] ?? 0), 0)
    : undefined;
}

/** Whether a date or time has come back in another layout, such as 02/21/2028 for 2028-02-21, with no other number in it. */
export function isRelaidMoment(asked: Json, given: Json): boolean {
  if (typeof asked !== "string" || typeof given !== "string") return false;
  if (!isClock(asked) && !/^\d+[-/.]\d\d[-/.]\d{2,4}(?![\d.-])/.test(asked)) return false;
  if (isClock(asked) === isClock(given) && sameMoment(asked, given) !== undefined) return false;
  const layoutOf = (text: string): string => text.replace(/\d/g, "0");
  if (layoutOf(asked) === layoutOf(given)) return false;
  if (/^\d{8,}$/.test(given))
    return (
      asked.replace(/\D/g, "").startsWith(given) || [1, 1000].some((ms) => Number(given) * ms === Date.parse(asked))
    );

  // Each number may be used once. A year may lose its century, and an hour may be that of a twelve-hour clock.
  const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number).filter((number) => number > 0);
  const unused = numbersIn(asked);
  const isTwelveHour = /\b[ap]\.?m\b/i.test(given);
  const takesUp = (number: number): boolean => {
    const index = unused.findIndex(
      (own) => own === number || (own > 1900 && own % 100 === number) || (isTwelveHour && own === number + 12),
    );
    return index >= 0 && unused.splice(index, 1).length > 0;
  };
  return /\d/.test(given) && numbersIn(given).every(takesUp);
}
