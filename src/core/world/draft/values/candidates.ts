import fc from "fast-check";
import type { Json } from "../../../base/json.js";
import { limits, longestText } from "../../../base/limits.js";
import { isIdName } from "../../../base/names.js";
import { boundsOf, numbersWithin } from "../../../schema/number-range.js";
import { patternOf } from "../../../schema/pattern.js";
import { allowedValues, type Schema } from "../../../schema/schema.js";
import { isNumeric, mainType } from "../../../schema/shapes.js";
import { idsLike } from "../../ids.js";
import { inLayout } from "../../layout.js";
import { slugs, textsOfLength } from "../../stock/texts.js";
import { statedLayout } from "../moments.js";
import { namedExamples, quotedChoices, statedDefault, statedExamples } from "../stated.js";
import { recordNumbers } from "./by-name.js";
import type { Field } from "./field.js";
import { anyTexts, fittingNumbers, fittingTexts } from "./index.js";
import { days, instants } from "./moments.js";
import { anyNumber } from "./numbers.js";

/** The values that the tool's author shows. One with a gap to fill in, such as `pull/{number}`, is no value. */
function shownValues(shape: Schema): Json[] {
  const shown = [...(shape.examples ?? []), ...statedExamples(shape), ...quotedChoices(shape), ...namedExamples(shape)];
  return preferringFiles(
    shown.filter((value) => value !== null && value !== "" && !/\{\w+\}|<[\w -]+>|\.\.\.|xxx/i.test(`${value}`)),
  );
}

/** Of paths to files and to folders, the files. Whatever a tool does with either, it can do with a file. */
function preferringFiles(shown: Json[]): Json[] {
  const files = shown.filter((value) => /^[/~].*\.\w+$/.test(`${value}`));
  return files.length > 0 ? files : shown;
}

/** Lists of candidates that suit what the place is for, the surest first. */
export function* meantFor(shape: Schema, name: string, field: Field): Generator<Json[]> {
  const type = mainType(shape);
  const listed = allowedValues(shape);
  if (listed) return yield* [listed.filter((value) => value !== null && value !== ""), listed];
  if (type === "boolean") return yield [true, false];
  if (type === "null") return yield [null];

  const shown = shownValues(shape);
  const layout = statedLayout(name, shape);
  if (layout) {
    const moments = "day" in layout && !layout.clock ? days(field).map((day) => `${day}T00:00:00Z`) : instants(field);
    yield moments.map((moment) => inLayout(moment, layout, shape));
  }
  // "Defaults to the account owner" gives no value, so a default in prose counts only for a number.
  const stated = (isNumeric(shape) ? statedDefault(shape) : shape.default) ?? "";
  const defaults = stated === "" ? [] : [stated];
  if (isNumeric(shape))
    return yield* [
      [...shown, ...fittingNumbers(field)],
      [...shown, ...defaults, ...anyNumber],
      numbersWithin(shape),
      boundsOf(shape),
    ];

  const fitting = [...fittingTexts(field, name, shape)].map((values) => values.map(String));
  // With nothing in the schema to check ours against, only the author's own examples are sure to make sense.
  const [best = []] = fitting.filter((values) => values.length > 0);
  const moreIds = isIdName(name) && typeof shown[0] === "string" && /\d/.test(shown[0]) ? idsLike([shown[0]]) : [];
  const authors = [...shown.filter((value) => !isOwnMoment(value, best)), ...moreIds];
  yield shape.pattern || shape.format ? [...authors, ...best] : authors;
  yield* fitting;
  yield defaults;
  yield best.flatMap((text) => [text.replaceAll("-", "_"), text.replace(/\W/g, "")]);
}

/** An author's dates do not say which of two fields is the earlier, and ours do. */
function isOwnMoment(shown: Json, ours: string[]): boolean {
  const layoutOf = (text: Json): string => `${text}`.replace(/\d/g, "0");
  return /^\d{4}-/.test(`${shown}`) && ours.some((text) => layoutOf(text) === layoutOf(shown));
}

/** Lists of texts that may meet the schema, and mean nothing. A code says so, where a word would pass for a name. */
export function* guessesFor(shape: Schema, field: Field): Generator<Json[]> {
  if (isNumeric(shape) || allowedValues(shape)) return;
  if (!shape.format) yield recordNumbers().map((number) => `K-${number}`);
  yield* anyTexts(field, shape);
  const words = slugs().slice(0, 12);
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
    return drawn.sort((a, b) => oddness(a) - oddness(b)).slice(0, 16);
  } catch {
    return [];
  }
}
