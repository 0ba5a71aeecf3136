import type { Json } from "../base/json.js";
import type { Schema } from "../schema/schema.js";
import { isNumeric } from "../schema/shapes.js";
import { textOf } from "./stated.js";
import { wordSet, wordsOf } from "./words.js";

/** The way to write a date or time that a description asks for: a count since 1970, or a template such as MM/DD/YYYY. */
export type Layout = { millisecondsEach: number } | { day: string; clock: string };

const timeWords = wordSet("date day time datetime timestamp ts at on since until before after start end from to");
const template =
  /\b(?:((?:YYYY|YY|MM|DD)(?:[-/.]?(?:YYYY|YY|MM|DD)){1,2})([T ]HH:?MM(?::?SS)?Z?)?|(HH:MM(?::SS)?))(?![a-z])/i;

export function statedLayout(name: string, shape: Schema): Layout | undefined {
  const text = textOf(shape);
  // A long description, such as that of a search query, may speak of dates in passing.
  const isAboutTime = text.length <= 120 || wordsOf(name).some((word) => timeWords.has(word));
  if (!isAboutTime || (shape.format && !isNumeric(shape))) return undefined;
  if (
    /\b(unix|posix) (time|epoch|seconds|milli)|\b(since|from) (the )?(unix )?epoch|\bepoch (time|sec|milli|ms)/i.test(
      text,
    )
  )
    return { millisecondsEach: /\bmilli|\bms\b/i.test(text) ? 1 : 1000 };
  if (isNumeric(shape)) return undefined;
  const [, day = "", afterDay, alone] = template.exec(text) ?? [];
  const isTwelveHour = /\b12[- ]hour|\bAM ?(\/|or) ?PM\b/i.test(text);
  const clock = afterDay ?? alone ?? (isTwelveHour && !day ? "HH:MM" : "");
  return day || clock ? { day, clock: clock && isTwelveHour ? `${clock} AM` : clock } : undefined;
}

/** `moment` is an ISO date and time in UTC. */
export function inLayout(moment: string, layout: Layout, shape: Schema): Json {
  if ("millisecondsEach" in layout) {
    const count = Date.parse(moment) / layout.millisecondsEach;
    return isNumeric(shape) ? count : `${count}`;
  }
  const [YYYY = "", month, DD, hour = "", minute, SS] = moment.split(/\D/);
  const HH = layout.clock.endsWith("AM") ? `${Number(hour) % 12 || 12}`.padStart(2, "0") : hour;
  const filled = (text: string, parts: Record<string, string | undefined>): string =>
    text.replace(/YYYY|YY|MM|DD|HH|SS|AM/gi, (part) => parts[part.toUpperCase()] ?? part);
  return (
    filled(layout.day, { YYYY, YY: YYYY.slice(2), MM: month, DD }) +
    filled(layout.clock, { HH, MM: minute, SS, AM: Number(hour) < 12 ? "AM" : "PM" })
  );
}
