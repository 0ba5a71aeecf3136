import fc from "fast-check";
import { canonical, isObject, type Json, type JsonObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType, memberSchema, valueShapesOf } from "../schema/shapes.js";
import type { Site } from "../schema/sites.js";
import { withoutRepeats } from "./distinct-items.js";
import { nameWithin } from "./realistic.js";
import { fits, scalarsFor } from "./scalars.js";

type Values = fc.Arbitrary<Json>;

interface Place {
  tool: string;
  name: string;
  depth: number;
  /** The sites, from here inwards, that the value must hold. */
  route: Site[];
  /** Shared by all the places of one value, since required members can multiply without end. */
  budget: { places: number };
}

/** Below this depth only what is required is filled in. */
const optionalDepth = 3;

const cache = new WeakMap<Site, fc.Arbitrary<JsonObject> | undefined>();

/**
 * Whole arguments that reach a site, with what is required and a few optional values. They are valid part by part;
 * a rule across parts, such as `oneOf`, may still be broken, so callers check each draw.
 */
export function argumentsThrough(site: Site, tool: string): fc.Arbitrary<JsonObject> | undefined {
  if (cache.has(site)) return cache.get(site);
  const route = [site];
  for (let outer = site.holder; outer; outer = outer.site.holder) route.unshift(outer.site);
  const [root = site, ...rest] = route;
  const values = objectsFor(root.shape, { tool, name: "", depth: 0, route: rest, budget: { places: 1000 } });
  cache.set(site, values);
  return values;
}

/** Up to `count` different valid values, the same ones every time. */
export function someValues(schema: Schema, name: string, count: number): Json[] {
  const values = valuesFor(schema, { tool: "", name, depth: 1, route: [], budget: { places: 1000 } });
  const drawn = values ? fc.sample(values, { seed: 1, numRuns: 8 * count, unbiased: true }) : [];
  const different = new Map(drawn.filter((value) => fits(schema, value)).map((value) => [identityOf(value), value]));
  return [...different.values()].slice(0, count);
}

/** An object's first member is usually what names it, and nobody lists two tags with one key. */
function identityOf(value: Json): string {
  return canonical(isObject(value) ? (Object.values(value)[0] ?? null) : value);
}

function valuesFor(schema: Schema, place: Place): Values | undefined {
  const choices = valueShapesOf(schema)
    .slice(0, 6)
    .flatMap((shape) => shapedValues(shape, place) ?? []);
  if (choices.length === 0) return fits(schema, null) ? fc.constant(null) : undefined;
  return choices.length === 1 ? choices[0] : fc.oneof(...choices);
}

function shapedValues(shape: Schema, place: Place): Values | undefined {
  const type = allowedValues(shape) ? "listed" : mainType(shape);
  if (type === "object" || type === "array") {
    if (place.depth > 12 || --place.budget.places < 0) return undefined;
    return type === "object" ? objectsFor(shape, place) : listsFor(shape, place);
  }
  const scalars = scalarsFor(shape, nameWithin(place.tool, place.name));
  return scalars.length ? fc.constantFrom(...scalars) : undefined;
}

function memberValues(shape: Schema, key: string, place: Place): Values | undefined {
  const [next, ...route] = place.route;
  const name = mainType(shape) === "array" ? place.name : key;
  const inner = { ...place, name, depth: place.depth + 1, route: [] };
  if (next?.holder?.key === key) return shapedValues(next.shape, { ...inner, route });
  const schema = memberSchema(shape, key) ?? shape.contains ?? { at: shape.at };
  // What a list's description says about values, it says about its items.
  const described = mainType(shape) === "array" && !schema.description && !schema.allOf && !schema.properties;
  return valuesFor(described ? { ...schema, description: shape.description } : schema, inner);
}

function objectsFor(shape: Schema, place: Place): fc.Arbitrary<JsonObject> | undefined {
  const onRoute = place.route[0]?.holder?.key;
  const needed = new Set([...(shape.required ?? []), ...(onRoute === undefined ? [] : [onRoute])]);
  for (const key of needed) for (const other of shape.dependentRequired?.get(key) ?? []) needed.add(other);
  const isMap = !shape.properties?.size && !shape.patternProperties && place.depth > 0;
  const declared = isMap ? ["status", "team", "project"] : [...(shape.properties?.keys() ?? [])];
  // An empty object reads oddly in a request, so one with nothing required gets a member.
  const least =
    Math.max(shape.minProperties ?? 0, place.depth > 0 && place.depth <= optionalDepth + 2 ? 1 : 0) - needed.size;

  const entries = (keys: string[]): (readonly [string, Values])[] =>
    keys.flatMap((key) => {
      const values = memberValues(shape, key, place);
      return values ? [[key, values] as const] : [];
    });
  const always = entries([...needed]);
  if (always.length < needed.size) return undefined;
  const spare = declared
    .filter((key) => !needed.has(key))
    .slice(0, place.depth < optionalDepth ? 40 : Math.max(0, least));
  const optional = entries(spare);
  const minLength = Math.min(optional.length, Math.max(0, least));
  const maxLength = Math.max(minLength, Math.min(optional.length, place.depth === 0 ? 2 : 1));
  return fc.subarray(optional, { minLength, maxLength }).chain((chosen) => {
    const members = [...always, ...chosen].sort(([a], [b]) => declared.indexOf(a) - declared.indexOf(b));
    return fc
      .tuple(...members.map(([key, values]) => values.map((value) => [key, value] as const)))
      .map(Object.fromEntries);
  });
}

function listsFor(shape: Schema, place: Place): Values | undefined {
  const onRoute = Number(place.route[0]?.holder?.key ?? -1);
  const least = Math.max(shape.minItems ?? 0, shape.prefixItems?.length ?? 0, onRoute + 1);
  if (least > limits.requiredItems) return undefined;
  const usual = place.depth <= optionalDepth + 2 && !shape.prefixItems ? (place.depth === 1 ? 2 : 1) : 0;
  const most = Math.max(least, Math.min(usual, shape.maxItems ?? Infinity));
  const items = Array.from({ length: most }, (_, index) => memberValues(shape, `${index}`, place));
  if (!items.every((values) => values !== undefined)) return least === 0 ? fc.constant([]) : undefined;
  const length = fc.integer({ min: Math.min(most, Math.max(least, 1)), max: most });
  return fc.tuple(length, ...items).map(([count, ...drawn]) => {
    const different = drawn.filter(
      (item, index) => index < Math.max(1, least) || identityOf(item) !== identityOf(drawn[0] ?? null),
    );
    return shape.uniqueItems && least > 1
      ? withoutRepeats(different.slice(0, count), shape)
      : different.slice(0, count);
  });
}
