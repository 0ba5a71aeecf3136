import type { Json } from "../base/json.js";

// Whether a text names a value. This goes by the value's own letters and digits, and so works in any language.

/** Every reading of each number in a text: 2,500 may be two thousand five hundred, or two and a half. */
export function numbersIn(text: string): number[] {
  const written = text.replaceAll("−", "-").match(/(?:(?<![\w.])-)?\d+(?:[.,]\d+|[ \u00a0\u202f']\d{3}(?!\d))*/g) ?? [];
  return written.flatMap((number) => {
    const packed = number.replace(/[\s']/g, "");
    const withPoint = packed.replace(/,(?=\d{3}(?!\d))/g, "");
    const withComma = packed.replace(/\.(?=\d{3}(?!\d))/g, "").replace(",", ".");
    return [withPoint, withComma, ...number.split(/[,\s]/)].map(Number);
  });
}

/** Scripts such as Japanese put no space between words, so only Latin, Greek and Cyrillic letters join on to a value. */
export const joinsOn = /[\d\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u;

/** With one space between words, in lower case. */
function spaced(text: string): string {
  return text.toLowerCase().replace(/[\s_]+|(?<=[a-z\d])-(?=[a-z\d])/g, " ");
}

function textStandsIn(value: string, text: string): boolean {
  // Most values stand there as they are, which spares rewriting a long text.
  return spaced(value).trim() !== "" && (standsAlone(value, text) || standsAlone(spaced(value).trim(), spaced(text)));
}

/** 2611.04417 stands in 2611.04417v2. */
function endsBeforeVersion(text: string, end: number): boolean {
  return /^\dv\d{1,3}(?![a-z\d])/i.test(text.slice(end - 1, end + 5));
}

/** In JSON, the first word of a line follows the `n` of a line break. */
export function endsEscape(text: string, index: number): boolean {
  return text.charAt(index - 1) === "\\" && /[nrt]/.test(text.charAt(index));
}

function standsAlone(needle: string, haystack: string): boolean {
  const joins = (inside: string, outside: string): boolean => joinsOn.test(inside) && joinsOn.test(outside);
  for (let start = haystack.indexOf(needle); start >= 0; start = haystack.indexOf(needle, start + 1)) {
    const end = start + needle.length;
    if (
      (!joins(haystack.charAt(start), haystack.charAt(start - 1)) || endsEscape(haystack, start - 1)) &&
      (!joins(haystack.charAt(end - 1), haystack.charAt(end)) || endsBeforeVersion(haystack, end))
    )
      return true;
  }
  return false;
}

/** As a member of JSON, which is where most numbers are found. */
function standsAsWritten(value: number, text: string): boolean {
  return [`":${value},"`, `": ${value}, "`, `":${value}}`, `": ${value}}`].some((form) => text.includes(form));
}

/** Whether the value stands in the text by itself, and not as a part of a longer word or number. */
export function standsIn(value: Json, text: string): boolean {
  if (typeof value === "number") return standsAsWritten(value, text) || numbersIn(text).includes(value);
  if (typeof value === "object") return false;
  // A tool's result holds the value as JSON writes it.
  const escaped = JSON.stringify(String(value)).slice(1, -1);
  return textStandsIn(String(value), text) || (escaped !== String(value) && textStandsIn(escaped, text));
}

const momentOrUuid = /\d{4}-\d\d-\d\d(T[\d:.+-]+)?|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** Whether results hold a value. Every small number stands in some timestamp or UUID, and means nothing there. */
export function standsInResults(value: Json, results: string[]): boolean {
  if (typeof value !== "number") return results.some((result) => standsIn(value, result));
  return results.some((result) => standsIn(value, result.replace(momentOrUuid, "")));
}
