import { itemAt } from "../../base/item-at.js";
import type { Json, JsonObject } from "../../base/json.js";
import { dayMs } from "../../base/moments.js";
import { child, parentOf, valueAt, withValueAt } from "../../base/pointer.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import { inLayout } from "../../world/layout.js";
import type { WorldTool } from "../../world/world.js";
import { askableSites, asking, requestsAt, type HardRequest, type Hardship, type HardStrategy } from "./strategy.js";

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

/** `day` is midnight in UTC, and so is `today`, where the world has a `now`. */
type Saying = (day: number, draw: number, looksBack: boolean, today?: number) => Said;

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
  return (anyDay, draw, looksBack, worldsToday) => {
    const [days, span] = itemAt<[number, string]>(
      [
        [3, "three days"],
        [21, "three weeks"],
        [45, "45 days"],
      ],
      draw % 3,
    );
    const distance = (looksBack ? -days : days) * dayMs;
    const today = worldsToday ?? anyDay - distance;
    const day = today + distance;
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

function formOf({ path, shape }: Site, tool: WorldTool): MomentForm | undefined {
  const layout = tool.parameter(path).moment?.layout;
  if (!layout) return undefined;
  const write = (iso: string): Json => inLayout(iso, layout, shape);
  if ("day" in layout) return { write, sayings: [["relative-date", relative("")]] };
  const ofInstant: MomentForm["sayings"] = [
    ["offset", withOffset],
    ["named-zone", inNamedZone],
    ["relative-date", relative(" at 2:00 pm UTC")],
  ];
  return {
    write,
    sayings:
      "iso" in layout
        ? ofInstant
        : [
            ["epoch", inUtc],
            ["epoch", withOffset],
          ],
  };
}

/** The other end of a span moves along, so that the start stays before the end. */
function withOtherEnd(asked: JsonObject, site: Site, tool: WorldTool, iso: string): JsonObject {
  const { spans } = site.holder ? tool.members(site.holder.site.shape, site.holder.site.path) : { spans: [] };
  const isAsked = (key: string): boolean => valueAt(asked, child(parentOf(site.path), key)) !== undefined;
  const ends = spans.find((span) => span.includes(site.name) && span.every(isAsked));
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

function derivedAt(site: Site, tool: WorldTool): Hardship[] {
  const form = formOf(site, tool);
  if (!form) return [];
  const looksBack = tool.parameter(site.path).moment?.isPast ?? false;
  const { now } = tool.world;
  const today = now === undefined ? undefined : Date.parse(now.slice(0, 10));
  const year =
    today === undefined ? (looksBack ? 2024 : 2028) : new Date(today).getUTCFullYear() + (looksBack ? -1 : 1);
  return form.sayings.map(([trigger, saying]) => ({
    trigger,
    path: site.path,
    requests: requestsAt(site, tool, (base, draw): HardRequest => {
      const day = Date.UTC(year, 6, 2 + (Math.floor(draw / 15) % 28));
      const { say, iso, remark } = saying(day, draw, looksBack, today);
      return {
        ...asking(withOtherEnd(base, site, tool, iso), site.path, form.write(iso), { say, derived: true }),
        remark: now !== undefined && tool.world.system.includes(now.slice(0, 10)) ? undefined : remark,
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
