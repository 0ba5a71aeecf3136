import { distinct, type Json } from "../../../base/json.js";
import type { Schema } from "../../../schema/schema.js";
import { fits } from "../../../schema/validate/fits.js";
import { statedConstraints } from "../stated.js";
import { guessesFor, meantFor } from "./candidates.js";
import { fieldOf, type Setting } from "./field.js";

/** The values that a place may be given. They are a guess where nothing says what the place is for. */
export interface Choices {
  values: Json[];
  isGuess: boolean;
}

const cache = new WeakMap<Schema, Map<string, Choices>>();

/** Valid values for a shape that is no object or list. Where it can, it keeps to what the description says too. */
export function choicesFor(shape: Schema, name: string, setting: Setting = {}): Choices {
  const byPlace = cache.get(shape) ?? new Map<string, Choices>();
  cache.set(shape, byPlace);
  const place = `${setting.tool} ${setting.holder} ${name}`;
  const choices = byPlace.get(place) ??
    firstFitting({ ...statedConstraints(name, shape), ...shape }, name, setting) ??
    firstFitting(shape, name, setting) ?? { values: [], isGuess: true };
  byPlace.set(place, choices);
  return choices;
}

export function scalarsFor(shape: Schema, name: string, setting?: Setting): Json[] {
  return choicesFor(shape, name, setting).values;
}

function firstFitting(shape: Schema, name: string, setting: Setting): Choices | undefined {
  const field = fieldOf(name, shape, setting);
  for (const [lists, isGuess] of [
    [meantFor(shape, name, field), false],
    [guessesFor(shape, field), true],
  ] as const)
    for (const candidates of lists) {
      const values = distinct(candidates).filter((value) => fits(shape, value));
      if (values.length) return { values, isGuess };
    }
  return undefined;
}
