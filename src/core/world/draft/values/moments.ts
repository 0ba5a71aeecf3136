import { dayMs, shifted } from "../../../base/moments.js";
import type { Field } from "./field.js";

type Span = Pick<Field, "isLate" | "looksBack" | "now">;

// A hosted model may know today's date. So where the world has no `now`, what is to come lies years ahead, and what
// has happened years back. Every start comes before every end.
const yearOf = ({ looksBack }: Span): number => (looksBack ? 2024 : 2028);

function dayFrom(now: string, offset: number): string {
  return shifted(now.slice(0, 10), offset * dayMs);
}

export function days(span: Span): string[] {
  const { now, isLate, looksBack } = span;
  if (now === undefined)
    return (isLate ? ["06-30", "09-15", "12-29"] : ["01-17", "02-21", "03-14"]).map((day) => `${yearOf(span)}-${day}`);
  return (isLate ? [21, 28, 35] : [6, 9, 13]).map((offset) => dayFrom(now, looksBack ? offset - 40 : offset));
}

export function clockTimes({ isLate }: Span): string[] {
  return isLate ? ["13:00:00Z", "14:30:00Z", "15:00:00Z"] : ["09:00:00Z", "10:30:00Z", "11:15:00Z"];
}

/** In UTC, and all on one day, so that a meeting does not last for months. */
export function instants(span: Span): string[] {
  const day = span.now === undefined ? `${yearOf(span)}-03-14` : dayFrom(span.now, span.looksBack ? -9 : 9);
  return clockTimes(span).map((time) => `${day}T${time}`);
}

/** The days on which rows came to be. */
export function pastDays(now = "2024-06-01"): string[] {
  return [79, 89, 48, 107, 69, 23].map((offset) => dayFrom(now, -offset));
}

/** The times of rows such as appointments. */
export function comingTimes(now = "2028-01-10"): string[] {
  return Array.from(
    { length: 24 },
    (_, index) => `${dayFrom(now, 7 + index)}T${10 + ((index * 3) % 7)}:${index % 2 ? 30 : "00"}:00`,
  );
}
