import { itemAt } from "../../base/item-at.js";
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { child, parentOf, valueAt, withValueAt } from "../../base/pointer.js";
import { descriptionOf, sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { statedLayout } from "../../world/draft/moments.js";
import { spansIn } from "../../world/draft/values/agree.js";
import { fieldOf } from "../../world/draft/values/field.js";
import { inLayout } from "../../world/layout.js";
import { valuesAt } from "../values.js";
import { askableSites, asking, requestsAt, type HardRequest, type Hardship, type HardStrategy } from "./strategy.js";

const dayMs = 86_400_000;

/** With their offsets in July. Every day that is drawn lies in July, far from a change of the clocks. */
const zones = [
  ["America/New_York", "-04:00"],
  ["Asia/Kolkata", "+05:30"],
  ["Europe/Berlin", "+02:00"],
  ["Australia/Adelaide", "+09:30"],
  ["America/Los_Angeles", "-07:00"],
] as const;

const isoDay = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

function dayInWords(ms: number): string {
  return new Date(ms).toLocaleDateString("en-US", { timeZone: "UTC", dateStyle: "full" });
}

/** A moment as a person says it, and as it is written in ISO 8601. */
interface Said {
  say: string;
  iso: string;
  remark?: string;
}

/** `day` is midnight in UTC. */
type Saying = (day: number, draw: number, looksBack: boolean) => Said;

function inZone(nameOf: (zone: string, offset: string) => string): Saying {
  return (day, draw) => {
    const [zone, offset] = itemAt([...zones], draw % zones.length);
    const [hour, spoken] = itemAt(
      [
        ["09:30", "9:30 am"],
        ["18:15", "6:15 pm"],
        ["21:45", "9:45 pm"],
      ],
      draw % 3,
    );
    return {
      say: `${dayInWords(day)} at ${spoken} ${nameOf(zone, offset)}`,
      iso: `${isoDay(day)}T${hour}:00${offset}`,
    };
  };
}

const withOffset = inZone((_, offset) => `(UTC${offset})`);
const inNamedZone = inZone((zone) => `in the time zone ${zone}`);

/** "Next Friday" has two readings, so only counts of days and weeks are said. The long ones cross a month's end. */
function relative(atTime: string): Saying {
  return (day, draw, looksBack) => {
    const [days, span] = itemAt<[number, string]>(
      [
        [3, "three days"],
        [21, "three weeks"],
        [45, "45 days"],
      ],
      draw % 3,
    );
    const today = day + (looksBack ? days : -days) * dayMs;
    return {
      say: `${span} ${looksBack ? "before" : "after"} today${atTime}`,
      iso: `${isoDay(day)}T${atTime ? "14:00" : "00:00"}:00Z`,
      remark: `Take today to be ${dayInWords(today)}.`,
    };
  };
}

const inUtc: Saying = (day) => ({ say: `${dayInWords(day)} at 2:00 pm UTC`, iso: `${isoDay(day)}T14:00:00Z` });

/** How a place writes a moment, and the ways to say one that leave no doubt about it. */
interface MomentForm {
  write(iso: string): Json;
  sayings: [trigger: string, Saying][];
}

function formOf(site: Site, tool: Tool): MomentForm | undefined {
  const { name, shape } = site;
  const layout = statedLayout(name, shape);
  if (layout && "millisecondsEach" in layout)
    return {
      write: (iso) => inLayout(iso, layout, shape),
      sayings: [
        ["epoch", inUtc],
        ["epoch", withOffset],
      ],
    };
  if (shape.format === "date") return { write: (iso) => iso.slice(0, 10), sayings: [["relative-date", relative("")]] };
  if (layout?.day && !layout.clock)
    return { write: (iso) => inLayout(iso, layout, shape), sayings: [["relative-date", relative("")]] };

  const isInstant =
    shape.format === "date-time" ||
    (/ISO ?8601|RFC ?3339/i.test(descriptionOf(site)) && /T\d/.test(`${valuesAt(site, tool, 1)}`));
  // Beside a parameter for the zone, a local time and that zone are as right as an instant.
  if (!isInstant || sitesOf(tool.schema).some((other) => /time_?zone|^tz$/i.test(other.name))) return undefined;
  const needsUtc = Boolean(shape.pattern) || /\bUTC\b|SSZ/.test(descriptionOf(site));
  return {
    write: (iso) => (needsUtc ? new Date(iso).toISOString().replace(".000", "") : iso),
    sayings: [
      ["offset", withOffset],
      ["named-zone", inNamedZone],
      ["relative-date", relative(" at 2:00 pm UTC")],
    ],
  };
}

/** The other end of a span moves along, so that the start stays before the end. */
function withOtherEnd(asked: JsonObject, site: Site, tool: Tool, iso: string): JsonObject {
  const holder = valueAt(asked, parentOf(site.path));
  const ends = spansIn(Object.keys(isObject(holder) ? holder : {})).find((span) => span.includes(site.name));
  const other =
    ends &&
    sitesOf(tool.schema).find(
      ({ path }) => path === child(parentOf(site.path), ends[0] === site.name ? ends[1] : ends[0]),
    );
  if (!other) return asked;
  const gap = /T00:00:00Z$/.test(iso) ? 7 * dayMs : dayMs / 12;
  const moved = new Date(Date.parse(iso) + (ends[0] === site.name ? gap : -gap)).toISOString().replace(".000", "");
  return withValueAt(asked, other.path, formOf(other, tool)?.write(moved));
}

function derivedAt(site: Site, tool: Tool): Hardship[] {
  // Where a filter takes a range too, "since then" is as fair a reading as the moment itself.
  const isUnsuited = /birth|born/i.test(site.name) || /\bor (a )?(date )?range\b/i.test(descriptionOf(site));
  const form = isUnsuited ? undefined : formOf(site, tool);
  if (!form) return [];
  const { looksBack } = fieldOf(site.name, site.shape, { tool: tool.name });
  return form.sayings.map(([trigger, saying]) => ({
    trigger,
    path: site.path,
    requests: requestsAt(site, tool, (base, draw): HardRequest => {
      const day = Date.UTC(looksBack ? 2024 : 2028, 6, 2 + (Math.floor(draw / 15) % 28));
      const { say, iso, remark } = saying(day, draw, looksBack);
      return {
        ...asking(withOtherEnd(base, site, tool, iso), site.path, form.write(iso), { say, derived: true }),
        remark,
      };
    }),
  }));
}

/** A moment that the model must work out: from a zone, from today's date, or into a count since 1970. */
export const derivedValues: HardStrategy = {
  name: "derived-values",
  weight: 3,
  hardships: (tool) => askableSites(tool).flatMap((site) => derivedAt(site, tool)),
};
