import { anyIndex, child } from "../base/pointer.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType, memberSchema, valueShapesOf } from "../schema/shapes.js";
import type { Site } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { choicesFor, type Choices } from "../world/draft/values/choices.js";

// Where a value stands in a tool's arguments, as the making of values needs to know it.

/** How many of an object's optional members are filled in. Inner objects always get a few. */
export type Optionals = "none" | "one" | "few" | "all";

export interface Place {
  tool: Pick<Tool, "name" | "description" | "values">;
  path: string;
  name: string;
  /** The name of the object that holds it. */
  holder: string;
  siblings: string[];
  depth: number;
  /** The sites, from here inwards, that the value must hold. */
  route: Site[];
  optionals: Optionals;
  /** Shared by all the places of one value, since required members can multiply without end. */
  budget: { places: number };
}

/** Below this depth only what is required is filled in. */
export const optionalDepth = 3;

export function topOf(tool: Place["tool"], optionals: Optionals = "few"): Place {
  return {
    tool,
    path: "",
    name: "",
    holder: "",
    siblings: [],
    depth: 0,
    route: [],
    optionals,
    budget: { places: 1000 },
  };
}

export function placeOfSite(site: Site, tool: Tool): Place {
  if (!site.holder) return topOf(tool);
  const { site: outer, key } = site.holder;
  return { ...innerPlace(outer.shape, key, placeOfSite(outer, tool)), depth: 1 };
}

export function innerPlace(shape: Schema, key: string, place: Place): Place {
  const names =
    mainType(shape) === "array"
      ? {}
      : {
          name: key,
          holder: place.name,
          siblings: [...(shape.properties?.keys() ?? []), ...place.siblings.filter((name) => name === "repo")],
        };
  const inner = { ...place, ...names, path: child(place.path, key), route: [] };
  // Some servers wrap all of a tool's parameters in one object, which then stands for the top.
  const isWrapper = place.path === "" && shape.properties?.size === 1 && /^(params|args|input|request|body)$/.test(key);
  return isWrapper ? inner : { ...inner, depth: place.depth + 1, optionals: "few" };
}

const describedItems = new WeakMap<Schema, Schema>();

/** What a list's description says about values, it says about its items. */
export function schemaOfMember(shape: Schema, key: string): Schema {
  const schema = memberSchema(shape, key) ?? shape.contains ?? { at: shape.at };
  if (mainType(shape) !== "array" || schema !== shape.items || schema.description || schema.allOf || schema.properties)
    return schema;
  const described = describedItems.get(shape) ?? { ...schema, description: shape.description };
  describedItems.set(shape, described);
  return described;
}

export const isContainer = (shape: Schema): boolean =>
  !allowedValues(shape) && /object|array/.test(mainType(shape) ?? "");

/** Some servers take an object as JSON text too, and say so with a bare string beside it. No request is made of that. */
export function meantShapesOf(schema: Schema): Schema[] {
  const shapes = valueShapesOf(schema);
  const isBareText = (shape: Schema): boolean =>
    mainType(shape) === "string" && !allowedValues(shape) && !shape.format && !shape.pattern;
  const meant = shapes.some((shape) => mainType(shape) === "object")
    ? shapes.filter((shape) => !isBareText(shape))
    : shapes;
  const isShapeless = (shape: Schema): boolean => mainType(shape) === "object" && !shape.properties?.size;
  return meant.every(isShapeless) ? meant : meant.filter((shape) => !isShapeless(shape));
}

export function scalarChoices(shape: Schema, { tool, path, name, holder, siblings }: Place): Choices {
  const values = tool.values?.[anyIndex(path)];
  return values ? { values, isGuess: false } : choicesFor(shape, name, { tool: tool.name, holder, siblings });
}
