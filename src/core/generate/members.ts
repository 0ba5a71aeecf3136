import type { JsonObject } from "../base/json.js";
import { anyIndex, child, nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { isAction, isEdit } from "../domain/world.js";
import type { Schema } from "../schema/schema.js";
import { isContainer, mainType, meantShapesOf } from "../schema/shapes.js";
import { parametersOf, sitesOf } from "../schema/sites.js";
import { dryRunSwitchesOf, effectOf, effectsOf } from "../world/calls.js";
import { holds } from "../world/expressions.js";
import type { Mode, WorldTool } from "../world/world.js";
import { innerPlace, optionalDepth, schemaOfMember, type Place } from "./place.js";
import { valuesAt } from "./values.js";

/** Whether nothing says what a value here should be, so that any would be nonsense. */
function isGuesswork(schema: Schema, place: Place): boolean {
  if (place.tool.declaredValues(place.path)) return false;
  return (
    place.depth > 8 ||
    meantShapesOf(schema)
      .slice(0, 6)
      .every((shape) => {
        if (!isContainer(shape)) return place.tool.choices(shape, place.path).isBlind;
        const isGuessed = (key: string): boolean => isMemberGuesswork(shape, key, place);
        if (mainType(shape) === "array") return isGuessed("0");
        return !shape.properties?.size || (shape.required ?? []).some(isGuessed);
      })
  );
}

export function isMemberGuesswork(shape: Schema, key: string, place: Place): boolean {
  return isGuesswork(schemaOfMember(shape, key), innerPlace(shape, key, place));
}

/** Whether a call with only these members would ask for nothing: an update of no field, or a search for no word. */
function asksNothing(needed: Set<string>, { tool, path }: Place, mode: Mode | undefined): boolean {
  const effect = effectOf({ tool, values: mode ? { [mode.key]: mode.value } : {} });
  const { parameters } = tool.binding();
  const setsField = (key: string): boolean => {
    const { field, ref } = parameters[child(path, key)] ?? {};
    return (
      key !== mode?.key &&
      (field === undefined ? /^(text|place)$/.test(tool.parameter(child(path, key)).kind) && !ref : !ref)
    );
  };
  if (tool.facts.oneOf) return !tool.facts.oneOf.some((own) => needed.has(nameAt(own)));
  if (effect === "update") return ![...needed].some(setsField);
  const searches = parametersOf(tool).some((site) => tool.parameter(site.path).kind === "query");
  return needed.size === 0 && (isAction(effect) || searches);
}

/** The fewest and the most optional members of an object. `needed` are those that it has in any case. */
export function optionalCount(
  shape: Schema,
  needed: Set<string>,
  place: Place,
  mode: Mode | undefined,
): [number, number] {
  const { depth, optionals } = place;
  // An empty object reads oddly in a request.
  const onlyNamesRow =
    needed.size === 1 && effectsOf(place.tool).every(isEdit) && optionalKeyOf(shape, new Set(), place) !== undefined;
  const needsOne =
    depth === 0 ? asksNothing(needed, place, mode) : (needed.size === 0 || onlyNamesRow) && depth <= optionalDepth + 2;
  const least = Math.max((shape.minProperties ?? 0) - needed.size, Number(needsOne));
  const most = { none: 0, one: 1, few: depth === 0 ? 2 : Number(depth < optionalDepth), all: Infinity }[optionals];
  return [optionals === "few" ? least : Math.max(least, most), Math.max(least, most)];
}

/** A tool that takes a row by its ID or by its name requires neither, and a request must still say which row. */
function optionalKeyOf(shape: Schema, needed: Set<string>, { tool, path }: Place): string | undefined {
  if (effectsOf(tool).some((effect) => effect === "create" || effect === "list")) return undefined;
  const { record, parameters } = tool.binding();
  const keys = [...(shape.properties?.keys() ?? [])].filter((key) => {
    const { ref, field } = parameters[anyIndex(child(path, key))] ?? {};
    return ref !== undefined && ref === record && field === undefined;
  });
  return keys.some((key) => needed.has(key)) || shape.oneOf ? undefined : keys[0];
}

/** The members that an object must have: by its schema, by its mode, and to hold the site that is aimed at. */
export function neededMembers(shape: Schema, place: Place, mode: Mode | undefined): Set<string> {
  const onRoute = place.route[0]?.holder?.key;
  const needed = new Set([
    ...(shape.required ?? []),
    ...(mode ? [mode.key, ...mode.needs] : []),
    ...(onRoute === undefined ? [] : [onRoute]),
  ]);
  const key = optionalKeyOf(shape, needed, place);
  if (key !== undefined) needed.add(key);
  // Nobody draws a tree of one node.
  if (place.depth === 1 && place.name === "data" && shape.properties?.has("children")) needed.add("children");
  for (const key of needed) for (const other of shape.dependentRequired?.get(key) ?? []) needed.add(other);
  return needed;
}

/** Of these optional members, the ones that a person could ask for. Where the object needs more than those, it is all. */
export function askableMembers(keys: string[], shape: Schema, needed: Set<string>, place: Place): string[] {
  const { tool, path, depth } = place;
  const sensible = keys.filter(
    (key) => tool.members(shape, path).standsAlone(key) && !isMemberGuesswork(shape, key, place),
  );
  const { oneOf } = tool.facts;
  const lacksOne = depth === 0 && oneOf !== undefined && !oneOf.some((own) => needed.has(nameAt(own)));
  const wanted = lacksOne ? sensible.filter((key) => oneOf.includes(child(path, key))) : sensible;
  const mustHave = Math.max((shape.minProperties ?? 0) - needed.size, Number(needed.size === 0 && depth > 0));
  return wanted.length >= mustHave ? wanted : keys;
}

/** The arguments, with each parameter that the world's `needs` calls for, and with a dry run turned off that is on by default. */
export function withNeeded(values: JsonObject, tool: WorldTool): JsonObject {
  const onByDefault = dryRunSwitchesOf(tool).filter((path) => tool.parameter(path).defaults?.[0] === true);
  const inEarnest = onByDefault.reduce((sofar, path) => withValueAt(sofar, path, false), values);
  const declared = Object.entries(tool.world.declared.tools?.[tool.name]?.parameters ?? {});
  return declared.reduce((sofar, [path, { needs }]) => {
    if (needs === undefined || valueAt(sofar, path) !== undefined || !holds(needs, { args: sofar }, tool.world))
      return sofar;
    const site = sitesOf(tool.schema).find((own) => own.path === path);
    const choices = site ? valuesAt(site, tool, 4) : [];
    return withValueAt(sofar, path, choices[JSON.stringify(sofar).length % choices.length]);
  }, inEarnest);
}
