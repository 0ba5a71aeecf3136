import fc from "fast-check";
import { canonical, type Json } from "../base/json.js";
import { limits } from "../base/limits.js";
import { violationsOf } from "../judge/violations.js";
import { languageOf } from "../prose/meaning.js";
import { inLayout, statedLayout } from "../prose/moments.js";
import { statedConstraints, statedDefault, statedExamples } from "../prose/stated.js";
import { patternOf, Undecidable } from "../schema/pattern.js";
import { allowedValues, type Schema } from "../schema/schema.js";
import { isNumeric, mainType } from "../schema/shapes.js";
import { realisticMoments, realisticNumbers, realisticStrings, textsOfLength } from "./realistic.js";

/** No attack spells out a longer text, or a longer list. */
export const longestText = 1200;
export const longestList = 30;

export function fits(schema: Schema, value: Json, closeObjects = true): boolean {
  try {
    return violationsOf(schema, value, { closeObjects }).length === 0;
  } catch (error) {
    if (error instanceof Undecidable) return false;
    throw error;
  }
}

export function distinct<T extends Json>(values: T[]): T[] {
  return [...new Map(values.map((value) => [canonical(value), value])).values()];
}

/** Without the noise of binary fractions. */
export function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(12));
}

/** The smallest step that a person would take from a bound. */
export function stepOf(shape: Schema): number {
  const [low, high] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? shape.exclusiveMaximum];
  const narrow = mainType(shape) === "number" && (high ?? Infinity) - (low ?? -Infinity) <= 2;
  return shape.multipleOf ?? (narrow ? 0.1 : 1);
}

const cache = new WeakMap<Schema, Map<string, Json[]>>();

/** Valid values for a shape that is no object or list. Where it can, it keeps to what the description says too. */
export function scalarsFor(shape: Schema, name: string): Json[] {
  const byName = cache.get(shape) ?? new Map<string, Json[]>();
  cache.set(shape, byName);
  const values =
    byName.get(name) ??
    firstFitting({ ...statedConstraints(name, shape), ...shape }, name) ??
    firstFitting(shape, name) ??
    [];
  byName.set(name, values);
  return values;
}

function firstFitting(shape: Schema, name: string): Json[] | undefined {
  for (const candidates of candidatesFor(shape, name)) {
    const values = distinct(candidates).filter((value) => fits(shape, value));
    if (values.length) return values;
  }
  return undefined;
}

function* candidatesFor(shape: Schema, name: string): Generator<Json[]> {
  const type = mainType(shape);
  const listed = allowedValues(shape);
  if (listed) {
    yield listed.filter((value) => value !== null && value !== "");
    yield listed;
  } else if (type === "boolean") yield [true, false];
  else if (type === "null") yield [null];
  else {
    // "Defaults to the account owner" gives no value, so a default in prose counts only for a number.
    const given = [
      ...(shape.examples ?? []),
      ...statedExamples(shape),
      isNumeric(shape) ? statedDefault(shape) : shape.default,
    ];
    const authors = given.filter((value): value is Json => value !== undefined && value !== null && value !== "");
    const layout = statedLayout(name, shape);
    if (layout) yield [...authors, ...realisticMoments(name).map((moment) => inLayout(moment, layout, shape))];
    yield* isNumeric(shape) ? numbersFor(shape, name, authors) : stringsFor(shape, name, authors);
  }
}

function* numbersFor(shape: Schema, name: string, authors: Json[]): Generator<Json[]> {
  for (const numbers of realisticNumbers(name)) yield [...authors, ...numbers];
  const step = shape.multipleOf ?? 1;
  const [statedLow, statedHigh] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? shape.exclusiveMaximum];
  const low = statedLow ?? Math.min(0, (statedHigh ?? 0) - 10 * step);
  const high = statedHigh ?? low + 10 * step;
  const inside = [0.25, 0.5, 0.75].map((share) => low + (high - low) * share);
  yield inside.map((value) => rounded(Math.round(value / step) * step)).filter((value) => value > low && value < high);
  yield [...inside, low, high, Math.ceil(low / step) * step].map(rounded);
}

function* stringsFor(shape: Schema, name: string, authors: Json[]): Generator<Json[]> {
  const language = languageOf(name, shape);
  const isPython = language === "code" && /python/i.test(`${name} ${shape.description}`);
  const [best = [], ...rest] = realisticStrings(language === "SQL" ? "sql" : isPython ? "python" : name, shape);
  // With nothing in the schema to check ours against, only the author's own examples are sure to make sense.
  yield shape.pattern || shape.format ? [...authors, ...best] : authors;
  yield best;
  yield* rest;
  const words = [best, ...rest].flat().slice(0, 12);
  yield words.flatMap((text) => [text.replaceAll("-", "_"), text.replace(/\W/g, "")]);
  if (shape.pattern) yield stringsMatching(shape.pattern);
  yield words.flatMap((text) => [text.toUpperCase(), text.replace(/\W/g, "").toUpperCase()]);
  const length = shape.minLength ?? shape.maxLength ?? 8;
  if (length <= limits.requiredCharacters) for (const text of textsOfLength(length)) yield [text];
  yield ["Sunrise-2028!", "Sunrise2028"];
}

/** For a pattern that no realistic value meets. Of many draws, those with the fewest odd characters are kept. */
function stringsMatching(pattern: string): string[] {
  const { source, flags } = patternOf(pattern).regExp;
  // fast-check cannot draw for a lookaround or a word boundary. They are dropped here, and checked afterwards.
  const drawable = source
    .replace(/\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\b/g, "")
    .replace(/^\^?/, "^")
    .replace(/\$?$/, "$");
  try {
    const matching = fc.stringMatching(new RegExp(drawable, flags.replace("i", "")), { maxLength: longestText });
    const drawn = fc.sample(matching, { seed: 1, numRuns: 60, unbiased: true }).filter(patternOf(pattern).test);
    const oddness = (text: string): number => text.replace(/[a-z0-9]/gi, "").length + (text.length < 4 ? 0.5 : 0);
    return drawn.sort((a, b) => oddness(a) - oddness(b)).slice(0, 8);
  } catch {
    return [];
  }
}
