import { distinct } from "../../../base/json.js";
import { byText, memoized } from "../../../base/memoized.js";
import { isIdName } from "../../../base/names.js";
import { child, keysOf, nameAt } from "../../../base/pointer.js";
import type { Schema } from "../../../schema/schema.js";
import { mainType, shapesAt } from "../../../schema/shapes.js";
import type { Tool } from "../../../schema/tools.js";
import { fits } from "../../../schema/validate/fits.js";
import { conversionOf } from "../../units.js";
import type { Choices, Parameter } from "../../world.js";
import type { Draft } from "../draft.js";
import { statedConstraints } from "../stated.js";
import { guessesFor, meantFor } from "./candidates.js";
import { fieldOf, type Setting } from "./field.js";

const cache = new WeakMap<Schema, Map<string, Choices>>();

/** Valid values for a shape that is no object or list. Where it can, it keeps to what the description says too. */
export function choicesFor(shape: Schema, name: string, setting: Setting = {}): Choices {
  const byPlace = cache.get(shape) ?? new Map<string, Choices>();
  cache.set(shape, byPlace);
  const place = `${setting.tool} ${setting.holder} ${name} ${setting.now}`;
  const choices = byPlace.get(place) ??
    firstFitting({ ...statedConstraints(name, shape), ...shape }, name, setting) ??
    firstFitting(shape, name, setting) ?? { values: [], isBlind: true };
  byPlace.set(place, choices);
  return choices;
}

function firstFitting(shape: Schema, name: string, setting: Setting): Choices | undefined {
  const field = fieldOf(name, shape, setting);
  for (const [lists, isBlind] of [
    [meantFor(shape, name, field), false],
    [guessesFor(shape, field), true],
  ] as const)
    for (const candidates of lists) {
      const values = distinct(candidates).filter((value) => fits(shape, value));
      if (values.length) return { values, isBlind };
    }
  return undefined;
}

/** Whether a name or a description says what sort of value a parameter takes. */
export function hasKnownValues(name: string, shape: Schema, tool: Tool): boolean {
  return [...meantFor(shape, name, fieldOf(name, shape, { tool: tool.name }))].some((values) => values.length > 0);
}

/** What a list's description says about values, it says about its items. */
const withDescription = memoized((shape: Schema) => byText((description): Schema => ({ ...shape, description })));

/** The values for one shape of a parameter. Any ID in the right form is as good as another, so none is blind. */
export function draftChoices(shape: Schema, path: string, tool: Tool, { now }: Draft, parameter: Parameter): Choices {
  const { name, description, kind, unit } = parameter;
  const keys = keysOf(path);
  const outer = keys.slice(0, keys.lastIndexOf(name));
  const namesIn = (at: string[]): string[] =>
    shapesAt(tool.schema, at).flatMap((own) => [...(own.properties?.keys() ?? [])]);
  const siblings = [...namesIn(outer), ...namesIn([]).filter((key) => key === "repo")];
  const setting = { tool: tool.name, holder: nameAt(outer.reduce(child, "")), siblings, now };
  const described = shape.description !== undefined || description === "" ? shape : withDescription(shape)(description);
  const choices = choicesFor(
    described,
    kind === "id" && !isIdName(name) && !/number$/i.test(name) ? `${name}_id` : name,
    setting,
  );
  const amounts = amountsIn(unit).filter((amount) => fits(shape, amount));
  if (amounts.length > 0 && !parameter.examples) return { values: amounts, isBlind: false };
  if (isInUnknownMap(path, tool)) return { ...choices, isBlind: true };
  return kind === "id" ? { ...choices, isBlind: false } : choices;
}

/** An object that lists no properties takes any labels, if it is named for such. Of any other, miscall cannot know the keys. */
function isInUnknownMap(path: string, { schema }: Tool): boolean {
  const keys = keysOf(path).slice(0, -1);
  const isMap =
    keys.length > 0 && shapesAt(schema, keys).every((own) => mainType(own) === "object" && !own.properties?.size);
  return (
    isMap &&
    !/(tags|labels|metadata|properties|attributes|annotations|fields|values|data|private|shared)$/i.test(
      keys.at(-1) ?? "",
    )
  );
}

/** Sums of money, in a unit that is a fraction of the currency's. */
function amountsIn(unit: string | undefined): number[] {
  const { isMoney, factor = 1 } = conversionOf(unit) ?? {};
  return isMoney ? [49, 120.5, 7.99, 25].map((amount) => Math.round(amount * factor)) : [];
}
