import { itemAt } from "../base/item-at.js";
import type { Json } from "../base/json.js";
import type { Layout } from "../domain/world.js";
import type { Schema } from "../schema/schema.js";
import { isNumeric } from "../schema/shapes.js";

function filledIn(text: string, parts: Record<string, string>): string {
  return text.replace(/YYYY|YY|MM|DD|HH|SS|AM/gi, (part) => parts[part.toUpperCase()] ?? part);
}

/** `moment` is an ISO date and time. A template gets its day and clock as they are written. */
export function inLayout(moment: string, layout: Layout, shape: Schema): Json {
  if ("iso" in layout) return layout.iso === "utc" ? new Date(moment).toISOString().replace(".000", "") : moment;
  if ("millisecondsEach" in layout) {
    const count = Date.parse(moment) / layout.millisecondsEach;
    return isNumeric(shape) ? count : `${count}`;
  }
  const fields = moment.split(/\D/);
  const year = itemAt(fields, 0);
  const hour = Number(itemAt(fields, 3));
  const shownHour = layout.clock.endsWith("AM") ? hour % 12 || 12 : hour;
  // MM is the month in a day, and the minute in a clock time, so the two are filled in apart.
  const day = filledIn(layout.day, { YYYY: year, YY: year.slice(2), MM: itemAt(fields, 1), DD: itemAt(fields, 2) });
  const clock = filledIn(layout.clock, {
    HH: `${shownHour}`.padStart(2, "0"),
    MM: itemAt(fields, 4),
    SS: itemAt(fields, 5),
    AM: hour < 12 ? "AM" : "PM",
  });
  return day + clock;
}
