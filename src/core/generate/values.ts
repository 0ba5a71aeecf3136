import fc from "fast-check";
import { itemAt } from "../base/item-at.js";
import { canonical, isObject, type Json, type JsonObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { memoized } from "../base/memoized.js";
import { isIdName } from "../base/names.js";
import { member, nameAt } from "../base/pointer.js";
import type { Schema } from "../schema/schema.js";
import { isContainer, mainType, meantShapesOf, valueShapesOf } from "../schema/shapes.js";
import type { Site } from "../schema/sites.js";
import { fits } from "../schema/validate/fits.js";
import type { Mode, World, WorldTool } from "../world/world.js";
import { withoutRepeats } from "./distinct-items.js";
import { askableMembers, isMemberGuesswork, neededMembers, optionalCount, withNeeded } from "./members.js";
import { innerPlace, optionalDepth, placeOfSite, schemaOfMember, topOf, type Optionals, type Place } from "./place.js";

type Values = fc.Arbitrary<Json>;

type ByOptionals = Partial<Record<Optionals, fc.Arbitrary<JsonObject> | undefined>>;

/** Worlds of the same tools share their sites, and differ in their values. */
const cacheOf = memoized<World, WeakMap<Site, ByOptionals>>(() => new WeakMap());

/** Whether any arguments that reach a site's holder reach the site too. Such sites share their arguments. */
function comesWithHolder({ holder, path, required, schema }: Site, tool: WorldTool): boolean {
  const isInObject = holder !== undefined && mainType(holder.site.shape) === "object";
  const isGivenWhole = tool.declaredValues(path) !== undefined;
  return isInObject && required && valueShapesOf(schema).length === 1 && !isGivenWhole;
}

/**
 * Whole arguments that reach a site, with what is required and some optional values. They are valid part by part;
 * a rule across parts, such as `oneOf`, may still be broken, so callers check each draw.
 */
export function argumentsThrough(
  site: Site,
  tool: WorldTool,
  optionals: Optionals = "few",
): fc.Arbitrary<JsonObject> | undefined {
  if (site.holder && comesWithHolder(site, tool)) return argumentsThrough(site.holder.site, tool, optionals);
  const cache = cacheOf(tool.world);
  const known = cache.get(site) ?? {};
  cache.set(site, known);
  if (optionals in known) return known[optionals];
  const route = [site];
  for (let outer = site.holder; outer; outer = outer.site.holder) route.unshift(outer.site);
  const [root = site, ...rest] = route;
  known[optionals] = objectsFor(root.shape, { ...topOf(tool, optionals), route: rest })?.map((values) =>
    withNeeded(values, tool),
  );
  return known[optionals];
}

function differentOnes(values: Values | undefined, schema: Schema, count: number, seed: number): Json[] {
  const drawn = values ? fc.sample(values, { seed, numRuns: 8 * count, unbiased: true }) : [];
  const different = new Map(drawn.map((value) => [namingOfItem(value), value]));
  return [...different.values()].filter((value) => fits(schema, value)).slice(0, count);
}

/** Up to `count` different valid values for a place, the same ones every time. */
export function someValues(schema: Schema, path: string, tool: WorldTool, count: number): Json[] {
  return differentOnes(valuesFor(schema, { ...topOf(tool), path, name: nameAt(path), depth: 1 }), schema, count, 1);
}

/** Up to `count` different valid values for one site of a tool, in that site's shape. */
export function valuesAt(site: Site, tool: WorldTool, count: number, seed = 1): Json[] {
  const place = placeOfSite(site, tool);
  return differentOnes(usersValues(place) ?? shapedValues(site.shape, place), site.shape, count, seed);
}

/** What names an item, since nobody lists two files with one path. Failing all else, that is its first member. */
function namingOfItem(value: Json): string {
  if (!isObject(value)) return canonical(value);
  const members = Object.entries(value);
  const naming =
    members.find(([key]) => isIdName(key) || /(path|key|name|email)$/i.test(key)) ??
    members.find(([key]) => key !== "type");
  return canonical(naming?.[1] ?? value);
}

function usersValues({ tool, path }: Place): Values | undefined {
  const values = tool.declaredValues(path);
  return values && fc.constantFrom(...values);
}

function valuesFor(schema: Schema, place: Place): Values | undefined {
  const choices = meantShapesOf(schema)
    .slice(0, 6)
    .flatMap((shape) => shapedValues(shape, place) ?? []);
  if (choices.length === 0) return fits(schema, null) ? fc.constant(null) : undefined;
  return choices.length === 1 ? choices[0] : fc.oneof(...choices);
}

function shapedValues(shape: Schema, place: Place): Values | undefined {
  if (isContainer(shape)) {
    if (place.depth > 12 || --place.budget.places < 0) return undefined;
    return mainType(shape) === "object" ? objectsFor(shape, place) : listsFor(shape, place);
  }
  const { values } = place.tool.choices(shape, place.path);
  return values.length ? fc.constantFrom(...values) : undefined;
}

function memberValues(shape: Schema, key: string, place: Place): Values | undefined {
  const [next, ...route] = place.route;
  const inner = innerPlace(shape, key, place);
  if (next?.holder?.key !== key) return usersValues(inner) ?? valuesFor(schemaOfMember(shape, key), inner);
  const isPlainItem =
    mainType(shape) === "array" && !isContainer(next.shape) && valueShapesOf(next.schema).length === 1;
  return isPlainItem ? valuesFor(schemaOfMember(shape, key), inner) : shapedValues(next.shape, { ...inner, route });
}

function objectsInMode(shape: Schema, place: Place, mode?: Mode): fc.Arbitrary<JsonObject> | undefined {
  const needed = neededMembers(shape, place, mode);
  const isMap = !shape.properties?.size && !shape.patternProperties && place.depth > 0;
  const declared = isMap ? ["status", "team", "project"] : [...(shape.properties?.keys() ?? [])];
  const entries = (keys: string[]): (readonly [string, Values])[] =>
    keys.flatMap((key) => {
      const values = key === mode?.key ? fc.constant(mode.value) : memberValues(shape, key, place);
      return values ? [[key, values] as const] : [];
    });
  const always = entries([...needed]);
  if (always.length < needed.size) return undefined;

  const [least, most] = optionalCount(shape, needed, place, mode);
  const spare =
    most > 0 ? declared.filter((key) => !needed.has(key) && !mode?.excludes.includes(key)).slice(0, 40) : [];
  const optional = entries(
    askableMembers(spare, shape, needed, place).slice(0, place.depth < optionalDepth ? 40 : least),
  );
  const lengths = { minLength: Math.min(optional.length, least), maxLength: Math.min(optional.length, most) };
  const { agreed } = place.tool.members(shape, place.path);
  const position = new Map(declared.map((key, index) => [key, index]));
  const objectsOf = (chosen: typeof optional): fc.Arbitrary<JsonObject> => {
    const all = [...always, ...chosen].sort(([a], [b]) => (position.get(a) ?? -1) - (position.get(b) ?? -1));
    return fc
      .tuple(...all.map(([, values]) => values))
      .map((drawn) => agreed(Object.fromEntries(all.map(([key], index) => [key, itemAt(drawn, index)]))));
  };
  return optional.length > 0 ? fc.subarray(optional, lengths).chain(objectsOf) : objectsOf([]);
}

function objectsFor(shape: Schema, place: Place): fc.Arbitrary<JsonObject> | undefined {
  const onRoute = place.route[0]?.holder?.key ?? "";
  const modes = place.tool.members(shape, place.path).modes.filter(({ excludes }) => !excludes.includes(onRoute));
  const isWorkable = ({ needs }: Mode): boolean => !needs.some((key) => isMemberGuesswork(shape, key, place));
  const choices = (modes.some(isWorkable) ? modes.filter(isWorkable) : modes).flatMap(
    (mode) => objectsInMode(shape, place, mode) ?? [],
  );
  return choices.length > 0 ? fc.oneof(...choices) : objectsInMode(shape, place);
}

/** The rows of a table have the same columns. */
function withCommonMembers(rows: Json[]): Json[] {
  const isCommon = ([key]: [string, Json]): boolean => rows.every((row) => member(row, key) !== undefined);
  return rows.map((row) => (isObject(row) ? Object.fromEntries(Object.entries(row).filter(isCommon)) : row));
}

function listsFor(shape: Schema, place: Place): Values | undefined {
  const onRoute = Number(place.route[0]?.holder?.key ?? -1);
  const least = Math.max(shape.minItems ?? 0, shape.prefixItems?.length ?? 0, onRoute + 1);
  if (least > limits.requiredItems) return undefined;
  // Nobody draws a chart of one point.
  const [fewest, several] = /^(data|nodes|points|categories)$/.test(place.name)
    ? [3, 3]
    : [1, place.depth === 1 ? 2 : 1];
  const usual = place.depth <= optionalDepth + 2 && !shape.prefixItems ? several : 0;
  const most = Math.max(least, Math.min(usual, shape.maxItems ?? Infinity));
  const items = Array.from({ length: most }, (_, index) => memberValues(shape, `${index}`, place));
  if (!items.every((values) => values !== undefined)) return least === 0 ? fc.constant([]) : undefined;
  const length = fc.integer({ min: Math.min(most, Math.max(least, fewest)), max: most });
  return fc.tuple(length, ...items).map(([count, ...rows]) => {
    const drawn = fewest > 1 && place.route.length === 0 ? withCommonMembers(rows) : rows;
    const identities = drawn.map(namingOfItem);
    const mayRepeat = (index: number): boolean => index < least || (fewest > 1 && new Set(identities).size === 1);
    const different = drawn.filter(
      (item, index) => mayRepeat(index) || identities.indexOf(namingOfItem(item)) === index,
    );
    return shape.uniqueItems && least > 1
      ? withoutRepeats(different.slice(0, count), shape)
      : different.slice(0, count);
  });
}
