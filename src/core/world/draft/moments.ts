import { wordSet, wordsOf } from "../../base/names.js";
import type { Layout } from "../../domain/world.js";
import type { Schema } from "../../schema/schema.js";
import { isNumeric } from "../../schema/shapes.js";
import { textOf } from "./stated.js";

const timeWords = wordSet("date day time datetime timestamp ts at on since until before after start end from to");
const sinceEpoch =
  /\b(unix|posix) (time|epoch|seconds|milli)|\b(since|from) (the )?(unix )?epoch|\bepoch (time|sec|milli|ms)/i;
/** Its groups are a day, the clock time after that day, and a clock time that stands alone. */
const template =
  /\b(?:((?:YYYY|YY|MM|DD)(?:[-/.]?(?:YYYY|YY|MM|DD)){1,2})([T ]HH:?MM(?::?SS)?Z?)?|(HH:MM(?::SS)?))(?![a-z])/i;

export function statedLayout(name: string, shape: Schema): Layout | undefined {
  const text = textOf(shape);
  // A long description, such as that of a search query, may speak of dates in passing.
  const isAboutTime = text.length <= 120 || wordsOf(name).some((word) => timeWords.has(word));
  if (!isAboutTime || (shape.format && !isNumeric(shape))) return undefined;
  if (sinceEpoch.test(text)) return { millisecondsEach: /\bmilli|\bms\b/i.test(text) ? 1 : 1000 };
  return isNumeric(shape) ? undefined : templateIn(text);
}

function templateIn(text: string): Layout | undefined {
  const [, day = "", clockAfterDay, clockAlone] = template.exec(text) ?? [];
  const clock = clockAfterDay ?? clockAlone;
  const isTwelveHour = /\b12[- ]hour|\bAM ?(\/|or) ?PM\b/i.test(text);
  if (clock) return { day, clock: isTwelveHour ? `${clock} AM` : clock };
  if (day) return { day, clock: "" };
  return isTwelveHour ? { day: "", clock: "HH:MM AM" } : undefined;
}
