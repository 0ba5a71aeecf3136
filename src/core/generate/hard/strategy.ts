import fc from "fast-check";
import type { JsonObject } from "../../base/json.js";
import { withValueAt } from "../../base/pointer.js";
import type { Note, Plan } from "../../domain/case.js";
import { meantShapesOf } from "../../schema/shapes.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import type { Optionals } from "../place.js";
import { argumentsThrough } from "../values.js";

/** What a hard case asks of its tool. */
export type HardRequest = Omit<Plan, "tool" | "strategy" | "target" | "also" | "kind" | "trigger">;

/** One way to make a request to one tool hard. */
export interface Hardship {
  /** What is meant to trip a model up, such as `tabs`. A strategy's triggers take turns. */
  trigger: string;
  /** The place that it is about, if it is about one. */
  path?: string;
  /** Its text can be put after another that joins, in the same field. */
  joins?: boolean;
  /** Made when it is first drawn from, since a run uses few of them. There is none where no valid call reaches the place. */
  requests(): fc.Arbitrary<HardRequest | undefined> | undefined;
}

/** A strategy only proposes. A request is kept if all its calls are valid. */
export interface HardStrategy {
  name: string;
  /** Its share of the hard cases. One with many triggers needs more, so that a default run has each a few times. */
  weight: number;
  hardships(tool: WorldTool): Hardship[];
}

function isAskable(site: Site, tool: WorldTool): boolean {
  if (!site.holder) return true;
  const { site: outer, key } = site.holder;
  // What the world gives whole stays whole.
  if (outer.path !== "" && tool.declaredValues(outer.path)) return false;
  const { modes, standsAlone } = tool.members(outer.shape, outer.path);
  const belongsToMode = modes.some(({ needs }) => needs.includes(key));
  const isMeant = meantShapesOf(site.schema).includes(site.shape);
  return isMeant && (site.required || belongsToMode || standsAlone(key)) && isAskable(outer, tool);
}

const cache = new WeakMap<WorldTool, Site[]>();

/** The places below the top of a tool's arguments that a person could ask to have filled. */
export function askableSites(tool: WorldTool): Site[] {
  const sites = cache.get(tool) ?? sitesOf(tool.schema).filter((site) => site.holder && isAskable(site, tool));
  cache.set(tool, sites);
  return sites;
}

/** The tool's arguments as a whole: one site, or one for each branch of a union. */
export function topSites(tool: WorldTool): Site[] {
  return sitesOf(tool.schema).filter((site) => !site.holder);
}

/** Requests that are made of valid arguments which reach a site, and of a number that varies from draw to draw. */
export function requestsAt(
  site: Site,
  tool: WorldTool,
  make: (base: JsonObject, draw: number) => HardRequest | undefined,
  optionals: Optionals = "few",
): Hardship["requests"] {
  return () => {
    const bases = argumentsThrough(site, tool, optionals);
    return bases && fc.tuple(bases, fc.nat(2 ** 30)).map(([base, draw]) => make(base, draw));
  };
}

/** The arguments with one value put in, and what is known about it. */
export function asking(base: JsonObject, path: string, value: JsonObject[string], note?: Note): HardRequest {
  return { asked: withValueAt(base, path, value), ...(note && { notes: { [path]: note } }) };
}

/** One of the items, by a draw. */
export function drawnFrom<T>(items: T[], draw: number): T | undefined {
  return items[draw % items.length];
}
