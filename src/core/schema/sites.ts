import { limits } from "../base/limits.js";
import { memoized } from "../base/memoized.js";
import { child } from "../base/pointer.js";
import type { Schema } from "./schema.js";
import { mainType, valueShapesOf } from "./shapes.js";

/** One place in a tool's arguments, in one of the shapes that it may take. */
export interface Site {
  /** A pointer into the arguments. A list is entered at its first item. */
  path: string;
  /** The parameter's name. An item has the name of its list. */
  name: string;
  /** As declared, with every branch. */
  schema: Schema;
  shape: Schema;
  /** The object or list that holds it, and under which key. The arguments themselves have none. */
  holder?: { site: Site; key: string };
  required: boolean;
}

const cache = new WeakMap<Schema, Site[]>();

/** Every site, the shallow ones first. A recursive schema is followed until it comes round. */
export function sitesOf(root: Schema): Site[] {
  const known = cache.get(root);
  if (known) return known;
  const sites = valueShapesOf(root).map((shape): Site => ({ path: "", name: "", schema: root, shape, required: true }));
  for (const site of sites) {
    for (const [key, schema] of membersOf(site.shape)) {
      if (sites.length >= limits.sites || passesThrough(site, schema)) continue;
      const isItem = mainType(site.shape) === "array";
      for (const shape of valueShapesOf(schema)) {
        const required = isItem || (site.shape.required?.includes(key) ?? false);
        const name = isItem ? site.name : key;
        sites.push({ path: child(site.path, key), name, schema, shape, holder: { site, key }, required });
      }
    }
  }
  cache.set(root, sites);
  return sites;
}

function membersOf(shape: Schema): [string, Schema][] {
  const type = mainType(shape);
  if (type === "array") return Object.entries([...(shape.prefixItems ?? []), ...(shape.items ? [shape.items] : [])]);
  if (type !== "object") return [];
  if (shape.properties?.size) return [...shape.properties];
  // A map has no names of its own, so its values are reached under a made-up one.
  const values = shape.additionalProperties;
  return values && valueShapesOf(values).some(mainType) ? [["default", values]] : [];
}

function passesThrough(site: Site | undefined, schema: Schema): boolean {
  return site?.holder !== undefined && (site.schema.at === schema.at || passesThrough(site.holder.site, schema));
}

/** A named property, as against an item of a list or a value of a map. */
export function isProperty(site: Site): boolean {
  return site.holder?.site.shape.properties?.has(site.holder.key) ?? false;
}

/** What the author wrote about a site. An item is described by its list. */
export function descriptionOf(site: Site): string {
  return site.shape.description ?? (site.holder && !isProperty(site) ? descriptionOf(site.holder.site) : "");
}

/** The name of the object that holds a site, unless that is the arguments themselves or only wraps them. */
export function holderNameOf({ holder }: Site): string | undefined {
  const outer = holder?.site;
  if (!outer?.holder || /^(params|args|input|request|body)$/.test(outer.name)) return undefined;
  return mainType(outer.shape) === "array" ? holderNameOf(outer) : outer.name;
}

/** Whether every call must give it. */
export function isAlwaysRequired(site: Site): boolean {
  return site.required && (!site.holder || isAlwaysRequired(site.holder.site));
}

/** A tool's own parameters, also where one object wraps them all. */
export const parametersOf = memoized(({ schema }: { schema: Schema }): Site[] =>
  sitesOf(schema).filter((site) => isProperty(site) && !holderNameOf(site) && !/\/\d+\//.test(site.path)),
);
