import type { Json } from "./json.js";

// Dates and times as ISO 8601 writes them.

const moment = /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

export const [hourMs, dayMs] = [3_600_000, 86_400_000];

export function isMoment(value: Json | undefined): value is string {
  return typeof value === "string" && moment.test(value) && !Number.isNaN(Date.parse(value.slice(0, 10)));
}

export const isDay = (text: string): boolean => text.length === 10;

function zoneOf(text: string | undefined): string | undefined {
  return moment.exec(text ?? "")?.[5];
}

/** In milliseconds. A moment with no zone is in that of `now`, and a day starts at midnight. */
export function instantOf(text: string, now?: string): number {
  const [, day, , clock = "00:00", seconds = "", zone = zoneOf(now) ?? "Z"] = moment.exec(text) ?? [];
  return Date.parse(`${day}T${clock}${seconds}${zone}`);
}

/** An instant in the layout and the zone of another moment. */
export function writtenLike(pattern: string, ms: number, now?: string): string {
  const [, , joint, , seconds, ownZone] = moment.exec(pattern) ?? [];
  const offset = Date.parse("2000-01-01T00:00Z") - Date.parse(`2000-01-01T00:00${ownZone ?? zoneOf(now) ?? "Z"}`);
  const local = new Date(ms + offset).toISOString();
  const day = local.slice(0, 10);
  return joint ? `${day}${joint}${local.slice(11, seconds ? 19 : 16)}${ownZone ?? ""}` : day;
}

export function shifted(text: string, ms: number, now?: string): string {
  return writtenLike(text, instantOf(text, now) + ms, now);
}
