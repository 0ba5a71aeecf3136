import { nameAt } from "../../base/pointer.js";
import { asPattern } from "../../base/text.js";
import type { ToolFacts } from "../../domain/world.js";
import { allowedValues, type Schema } from "../../schema/schema.js";
import { valueShapesOf } from "../../schema/shapes.js";
import type { Mode } from "../world.js";
import { statedConstraints, textOf } from "./stated.js";
import { sentencesOf } from "./words.js";

const choosesMode = /^(method|command|action|operation|op|mode|type|kind|\w+Type|\w+_type)$/;

/** "Required for 'add'", "for Search mode", "issue number to update". */
function namesMode(sentence: string, mode: string): boolean {
  const word = asPattern(mode);
  const quoted = `["'\`]${word}["'\`]`;
  const bare = `(?<![\\w-])${word}(?![\\w-])(?=[\\w ,/]{0,40}\\b(modes?|methods?|commands?|actions?|operations?)\\b)`;
  return new RegExp(`${quoted}|${bare}|\\w ?= ?${word}\\b|\\b(to|for) (\\w+/)*${word}(/\\w+)*\\.?$`).test(sentence);
}

/** The modes that a sentence about a parameter speaks for. "For all methods except 'run'" speaks for the others. */
function modesIn(sentence: string, modes: string[]): string[] {
  const named = modes.filter((mode) => namesMode(sentence, mode));
  const isException = named.length > 0 && /\b(except|not (used|allowed|needed)|ignored (for|by))\b/i.test(sentence);
  return isException ? modes.filter((mode) => !named.includes(mode)) : named;
}

/** "When action=add, 'zone' is required", in the description of the parameter that chooses. */
function demandsIn(chooser: Schema, key: string): string[] {
  const namesIt = new RegExp(`(?<![\\w-])${asPattern(key)}(?![\\w-])`);
  return sentencesOf(textOf(chooser)).filter(
    (sentence) => /(?<!not )\brequire[sd]\b/i.test(sentence) && namesIt.test(sentence),
  );
}

/** The modes that a parameter is for, and those that need it. Where it names none, it is for all. */
function usesOf(
  key: string,
  schema: Schema,
  modes: string[],
  chooser: Schema,
): { key: string; usedBy: string[]; neededBy: string[] } {
  // `type: "image"` goes with a member `image`.
  if (modes.includes(key)) return { key, usedBy: [key], neededBy: [key] };
  const clauses = sentencesOf(textOf(valueShapesOf(schema)[0] ?? schema)).flatMap((sentence) =>
    sentence.split(/[,;] (?=(?:and )?(?:optional|required|ignored)\b)/i),
  );
  const usedBy = clauses.flatMap((clause) => modesIn(clause, modes));
  const demands = clauses.filter((clause) => /(?<!not )\brequired\b|\bto (update|delete)$/i.test(clause));
  const isAlwaysNeeded = /required for all (\w+s)\b(?! except)/i.test(clauses.join(" "));
  return {
    key,
    usedBy: usedBy.length > 0 && !isAlwaysNeeded ? usedBy : modes,
    neededBy: isAlwaysNeeded
      ? modes
      : [...demands, ...demandsIn(chooser, key)].flatMap((clause) => modesIn(clause, modes)),
  };
}

function readModes({ properties = new Map<string, Schema>(), required = [] }: Schema): Mode[] {
  // A required `method` decides more than an optional `item_type` does.
  const choosers = [...properties]
    .filter(([key]) => choosesMode.test(key))
    .sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)));
  for (const [key, chooser] of choosers) {
    const [shape = chooser] = valueShapesOf(chooser);
    const values = (allowedValues(shape) ?? statedConstraints(key, shape).enum ?? []).filter(
      (value) => typeof value === "string",
    );
    const optional = [...properties].filter(([other]) => other !== key && !required.includes(other));
    const uses = optional.map(([other, schema]) => usesOf(other, schema, values, shape));
    if (uses.every(({ usedBy, neededBy }) => usedBy === values && neededBy.length === 0)) continue;
    // Whatever is created needs the name or title that the tool has for it.
    const namesNewThing = (value: string, other: string): boolean => value === "create" && /^(title|name)$/.test(other);
    return values.map((value) => ({
      key,
      value,
      needs: uses.filter((use) => use.neededBy.includes(value) || namesNewThing(value, use.key)).map((use) => use.key),
      excludes: uses.filter(({ usedBy }) => !usedBy.includes(value)).map((use) => use.key),
    }));
  }
  return [];
}

const cache = new WeakMap<Schema, Mode[]>();

/** The modes of an object whose descriptions say which of its parameters each needs. Most objects have none. */
export function modesOf(shape: Schema): Mode[] {
  const modes = cache.get(shape) ?? readModes(shape);
  cache.set(shape, modes);
  return modes;
}

/**
 * A tool's description may have a line for each mode: `- resolve: Requires only "threadId".` A parameter that some of
 * these lines name belongs to their modes. `optional` are the tool's optional parameters.
 */
export function withToolsOwnLines(modes: Mode[], optional: string[], description = ""): Mode[] {
  const lines = modes.map(
    ({ value }) => new RegExp(String.raw`^\W*${asPattern(value)}\W?:(.*)`, "m").exec(description)?.[1],
  );
  const names = (line: string | undefined, key: string): boolean =>
    new RegExp(`["'\`]${asPattern(key)}["'\`]`).test(line ?? "");
  return modes.map((mode, index) => {
    const line = lines[index];
    if (line === undefined) return mode;
    const isForeign = (key: string): boolean =>
      !names(line, key) && (/\brequires only\b/i.test(line) || lines.some((other) => names(other, key)));
    return { ...mode, excludes: [...mode.excludes, ...optional.filter((key) => key !== mode.key && isForeign(key))] };
  });
}

/** Where a world has sentences for each mode, a mode needs the slots of its first one, and has no parameter that none names. */
export function modesBySentences({ by, says }: ToolFacts, optional: string[]): Mode[] | undefined {
  if (by === undefined || says === undefined || Array.isArray(says)) return undefined;
  const [key, isIn] = [nameAt(by), (sentence: string | undefined, slot: string) => sentence?.includes(`{${slot}}`)];
  return Object.entries(says).map(([value, sentences]) => ({
    key,
    value,
    needs: optional.filter((other) => isIn(sentences[0], other)),
    excludes: optional.filter((other) => other !== key && !sentences.some((sentence) => isIn(sentence, other))),
  }));
}
