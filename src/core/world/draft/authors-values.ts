import { distinct, type Json } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import type { ParameterFacts } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import type { Tool } from "../../schema/tools.js";
import type { ParameterPlace } from "./parameter.js";
import { statedConstraints, statedDefault, typed } from "./stated.js";
import { sentencesOf } from "./words.js";

// The values that a model may send although nobody asked for them, since the tool's author has.

const word = String.raw`["'\x60]?([\w.-]*\w)["'\x60]?`;

/** "(default normal)", "normal (default)" or "normal by default". */
const calledDefault = new RegExp(
  String.raw`\bdefault ${word}|(?<![\w.-])${word} (?:by default|\((?:the )?default\))`,
  "gi",
);

function defaultsOf({ shapes, description }: ParameterPlace): Json[] {
  const described = shapes.map((shape) => ({ ...shape, description }));
  const called = /default/i.test(description)
    ? [...description.matchAll(calledDefault)].map(([, a, b]) => `${a ?? b}`)
    : [];
  return distinct(
    described.flatMap((shape) => {
      const listed = allowedValues(shape);
      const stated = [statedDefault(shape), ...called.map((text) => typed(text, shape))].filter(
        // "Defaults to the account owner" names no value.
        (value): value is Json =>
          value !== undefined && value !== null && !/^(the|an?|to|is|value)$/i.test(`${value as string}`),
      );
      const isOfType = (value: Json): boolean =>
        typeof value !== "string" || mainType(shape) === "string" || !mainType(shape);
      return listed?.length === 1 ? listed : stated.filter(isOfType);
    }),
  );
}

const usualMember = /^(normal|medium|standard|regular|default|auto)$/i;

/** Many APIs take such a word for "the user's own", whether or not they say so. */
const usersOwn = ["me", "self", "primary", "root", "default", "current"];

/** Where no default is stated, a model may take such a value for it, and nobody could say that it is wrong. */
function usualValuesOf({ name, shapes }: ParameterPlace): Json[] {
  const members = shapes.flatMap((shape) => allowedValues(shape) ?? statedConstraints(name, shape).enum ?? []);
  if (/^(quantity|qty|count|page)$/.test(name)) return [1];
  return /^(namespace|profile)$/.test(name)
    ? ["default"]
    : members.filter((member) => usualMember.test(`${member as string}`));
}

/** A sentence that says what to use when nothing is given. An example is no such thing. */
const givesFallback =
  /\b(defaults?|unless|otherwise|always|(if|when) (not|no|none|omitted|unsure|unknown|unspecified))\b/i;

/** One that names a value with a meaning of its own: "Use 'primary' for the main calendar", "0 for no limit". */
const givesSpecialValue = /\b(use|pass|special|alias|keyword|unlimited|no limit|forever)\b/i;

function adviceOf({ shapes, description }: ParameterPlace, tool: Tool): string {
  const fallbacks = [description, tool.description ?? ""]
    .flatMap((text) => (givesFallback.test(text) ? sentencesOf(text) : []))
    .filter((sentence) => givesFallback.test(sentence));
  const special = shapes.some(allowedValues)
    ? []
    : sentencesOf(description).filter((own) => givesSpecialValue.test(own));
  const withoutExamples = special.map((sentence) => sentence.replace(/\b(e\.g\.|for example|such as)[^)]*/gi, ""));
  return distinct([...fallbacks, ...withoutExamples]).join(" ");
}

/** Members of a filter that no row has. */
export const meansAny = /^(all|any)$/i;

export function authorsValuesOf(
  place: ParameterPlace,
  tool: Tool,
): Pick<ParameterFacts, "defaults" | "fallbacks" | "catchAll" | "wildcards" | "advice"> {
  const { name, shapes, description } = place;
  const defaults = defaultsOf(place);
  const fallbacks = [
    ...(defaults.length > 0 ? [] : usualValuesOf(place)),
    ...(isIdName(name) ? usersOwn : []),
    ...(/\b(empty|blank)\b/i.test(description) ? [""] : []),
  ];
  const catchAll = shapes
    .flatMap((shape) => allowedValues(shape) ?? [])
    .filter((member) => /^(other|unknown|unspecified|custom|none)$/i.test(`${member as string}`));
  const wildcards = shapes
    .flatMap((shape) => allowedValues(shape) ?? [])
    .filter((member) => meansAny.test(`${member as string}`));
  const found = Object.entries({ defaults, fallbacks, catchAll, wildcards, advice: adviceOf(place, tool) });
  return Object.fromEntries(found.filter(([, fact]) => fact.length > 0));
}
