import type { Field } from "./field.js";

type Span = Pick<Field, "isLate" | "looksBack">;

// A hosted model may know today's date. So what is to come lies years ahead, and what has happened years back.
// Every start comes before every end.

const yearOf = ({ looksBack }: Span): number => (looksBack ? 2024 : 2028);

export function days(span: Span): string[] {
  return (span.isLate ? ["06-30", "09-15", "12-29"] : ["01-17", "02-21", "03-14"]).map(
    (day) => `${yearOf(span)}-${day}`,
  );
}

export function clockTimes({ isLate }: Span): string[] {
  return isLate ? ["13:00:00Z", "14:30:00Z", "15:00:00Z"] : ["09:00:00Z", "10:30:00Z", "11:15:00Z"];
}

/** In UTC, and all on one day, so that a meeting does not last for months. */
export function instants(span: Span): string[] {
  return clockTimes(span).map((time) => `${yearOf(span)}-03-14T${time}`);
}
