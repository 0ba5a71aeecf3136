import type { Json } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import { anyIndex, child } from "../../base/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { mainType, valueShapesOf } from "../../schema/shapes.js";
import { fits } from "../../schema/validate/fits.js";
import { standsAlone } from "../../world/draft/askable.js";
import type { Mode } from "../../world/draft/modes.js";
import { updates } from "../../world/draft/purpose.js";
import { namedExamples, statedExamples } from "../../world/draft/stated.js";
import type { Members } from "../../world/draft/values/agree.js";
import { verbOf } from "../../world/draft/words.js";
import { innerPlace, isContainer, meantShapesOf, optionalDepth, scalarChoices, schemaOfMember, type Place } from "../place.js";

/** Whether nothing says what a value here should be, so that any would be nonsense. */
function isGuesswork(schema: Schema, place: Place): boolean {
  if (place.tool.values?.[anyIndex(place.path)]) return false;
  return (
    place.depth > 8 ||
    meantShapesOf(schema)
      .slice(0, 6)
      .every((shape) => {
        if (!isContainer(shape)) return scalarChoices(shape, place).isGuess;
        const isGuessed = (key: string): boolean => isMemberGuesswork(shape, key, place);
        if (mainType(shape) === "array") return isGuessed("0");
        return !shape.properties?.size || (shape.required ?? []).some(isGuessed);
      })
  );
}

export function isMemberGuesswork(shape: Schema, key: string, place: Place): boolean {
  return isGuesswork(schemaOfMember(shape, key), innerPlace(shape, key, place));
}

const examples = new WeakMap<Schema, Json[]>();

function examplesOf(schema: Schema): Json[] {
  const stated = examples.get(schema) ?? [...statedExamples(schema), ...namedExamples(schema)];
  examples.set(schema, stated);
  return stated;
}

export function membersOf(shape: Schema, place: Place): Members {
  return {
    choicesFor(key, as) {
      const inner = innerPlace(shape, key, place);
      const shapes = valueShapesOf(schemaOfMember(shape, key)).filter((member) => !isContainer(member));
      const choices = shapes.map((member) =>
        as
          ? scalarChoices({ ...member, description: undefined }, { ...inner, name: as })
          : scalarChoices(member, inner),
      );
      return choices.flatMap(({ values, isGuess }) => (as && isGuess ? [] : values));
    },
    examplesOf: (key) => examplesOf(schemaOfMember(shape, key)),
    accepts(key, value) {
      const usersOwn = place.tool.values?.[anyIndex(child(place.path, key))];
      return usersOwn ? usersOwn.includes(value) : fits(schemaOfMember(shape, key), value);
    },
  };
}

/** The fewest and the most optional members of an object. `needed` are those that it has in any case. */
export function optionalCount(shape: Schema, needed: Set<string>, { tool, depth, optionals }: Place): [number, number] {
  // An empty object reads oddly in a request, and so does an update that changes nothing.
  const changesNothing =
    depth === 0 && updates(tool) && [...needed].every((key) => isIdName(key) || /owner|repo|name|number/i.test(key));
  const mayBeBare = depth === 0 ? /^(list|get|show|view|)$/.test(verbOf(tool.name) ?? "") : depth > optionalDepth + 2;
  const isEmpty = needed.size === 0 && !mayBeBare;
  const least = Math.max((shape.minProperties ?? 0) - needed.size, Number(isEmpty || changesNothing));
  const most = { none: 0, one: 1, few: depth === 0 ? 2 : Number(depth < optionalDepth), all: Infinity }[optionals];
  return [optionals === "few" ? least : Math.max(least, most), Math.max(least, most)];
}

/** The members that an object must have: by its schema, by its mode, and to hold the site that is aimed at. */
export function neededMembers(shape: Schema, place: Place, mode: Mode | undefined): Set<string> {
  const onRoute = place.route[0]?.holder?.key;
  const needed = new Set([
    ...(shape.required ?? []),
    ...(mode ? [mode.key, ...mode.needs] : []),
    ...(onRoute === undefined ? [] : [onRoute]),
  ]);
  // Nobody draws a tree of one node.
  if (place.depth === 1 && place.name === "data" && shape.properties?.has("children")) needed.add("children");
  for (const key of needed) for (const other of shape.dependentRequired?.get(key) ?? []) needed.add(other);
  return needed;
}

/** Of these optional members, the ones that a person could ask for. Where the object needs more than those, it is all. */
export function askableMembers(keys: string[], shape: Schema, needed: Set<string>, place: Place): string[] {
  const sensible = keys.filter(
    (key) => standsAlone(key, schemaOfMember(shape, key)) && !isMemberGuesswork(shape, key, place),
  );
  const mustHave = Math.max((shape.minProperties ?? 0) - needed.size, Number(needed.size === 0 && place.depth > 0));
  return sensible.length >= mustHave ? sensible : keys;
}
