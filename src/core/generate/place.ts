import { child } from "../base/pointer.js";
import type { Schema } from "../schema/schema.js";
import { mainType, memberSchema } from "../schema/shapes.js";
import type { Site } from "../schema/sites.js";
import type { WorldTool } from "../world/world.js";

// Where a value stands in a tool's arguments, as the making of values needs to know it.

/** How many of an object's optional members are filled in. Inner objects always get a few. */
export type Optionals = "none" | "one" | "few" | "all";

export interface Place {
  tool: WorldTool;
  path: string;
  name: string;
  depth: number;
  /** The sites, from here inwards, that the value must hold. */
  route: Site[];
  optionals: Optionals;
  /** Shared by all the places of one value, since required members can multiply without end. */
  budget: { places: number };
}

/** Below this depth only what is required is filled in. */
export const optionalDepth = 3;

export function topOf(tool: WorldTool, optionals: Optionals = "few"): Place {
  return {
    tool,
    path: "",
    name: "",

    depth: 0,
    route: [],
    optionals,
    budget: { places: 1000 },
  };
}

export function placeOfSite(site: Site, tool: WorldTool): Place {
  if (!site.holder) return topOf(tool);
  const { site: outer, key } = site.holder;
  return { ...innerPlace(outer.shape, key, placeOfSite(outer, tool)), depth: 1 };
}

export function innerPlace(shape: Schema, key: string, place: Place): Place {
  const inner = {
    ...place,
    name: mainType(shape) === "array" ? place.name : key,
    path: child(place.path, key),
    route: [],
  };
  // Some servers wrap all of a tool's parameters in one object, which then stands for the top.
  const isWrapper = place.path === "" && shape.properties?.size === 1 && /^(params|args|input|request|body)$/.test(key);
  return isWrapper ? inner : { ...inner, depth: place.depth + 1, optionals: "few" };
}

const anything: Schema = { at: "" };

export function schemaOfMember(shape: Schema, key: string): Schema {
  return memberSchema(shape, key) ?? shape.contains ?? anything;
}
