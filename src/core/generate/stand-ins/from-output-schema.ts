import type { Json } from "../../base/json.js";
import { isIdName, lastWordOf, squash, wordsOf } from "../../base/names.js";
import type { Schema } from "../../schema/schema.js";
import { acceptsNull, isNumeric, mainType, memberSchema, valueShapesOf } from "../../schema/shapes.js";
import { fits } from "../../schema/validate/fits.js";
import { isMoneyName } from "../../world/draft/meaning.js";
import { longestList } from "../../world/draft/values/candidates.js";
import { scalarsFor } from "../../world/draft/values/choices.js";
import { isContainer } from "../place.js";
import type { Facts } from "./facts.js";

const deepest = 4;
/** Fields that would say that something went wrong, is over, or has another page. */
const unwelcome =
  /\b(errors?|next|cursor|more|truncated|deleted|archived|cancell?ed|refunded|closed|locked|failed|blocked|disabled|expired)\b/;

/** The states of a record in which an action is likely to be allowed, the likeliest first. */
function welcomeStates(verb = ""): string[] {
  const states = [
    "active",
    "open",
    "pending",
    "ok",
    "success",
    "available",
    "confirmed",
    "paid",
    "delivered",
    "completed",
  ];
  return /^(refund|return|exchange|issue)$/.test(verb) ? states.toReversed() : states;
}

function factFor(name: string, shape: Schema, { values }: Facts, noun: string | undefined): Json | undefined {
  const entries = Object.entries(values);
  const isSameName = ([other]: [string, Json]): boolean => squash(other) === squash(name);
  const isOwnIdField = ([other]: [string, Json]): boolean =>
    name === "id" && isIdName(other) && wordsOf(other).at(-2) === noun;
  const isOwnNameField = ([other]: [string, Json]): boolean => name === "name" && lastWordOf(other) === "name";
  const isSum = ([other]: [string, Json]): boolean =>
    isNumeric(shape) && isMoneyName(name) && isMoneyName(other) && lastWordOf(name) !== "count";
  const value = [isSameName, isOwnIdField, isOwnNameField, isSum]
    .map((test) => entries.find(test)?.[1])
    .find((found) => found !== undefined);
  // One tool may take as text an ID that another gives as a number.
  return value === undefined ? undefined : [value, String(value), Number(value)].find((form) => fits(shape, form));
}

function scalarFor(name: string, shape: Schema, facts: Facts): Json {
  const isUnwelcome = unwelcome.test(wordsOf(name).join(" "));
  const isCount = /^(count|total|total count|total results)$/.test(wordsOf(name).join(" "));
  const neutral = [!isUnwelcome, ...(isUnwelcome ? [0, ""] : []), ...(isCount ? [Number(facts.exists)] : [])];
  const states = /^(status|state)$/.test(lastWordOf(name))
    ? welcomeStates(facts.verb).flatMap((state) => [state, state.toUpperCase()])
    : [];
  const candidates = [...neutral, ...states, ...scalarsFor(shape, name)].filter(
    (value) => fits(shape, value) && (typeof value !== "boolean" || mainType(shape) === "boolean"),
  );
  const leavesSomethingToDo = (value: Json): boolean => typeof value !== "string" || !facts.newValues.includes(value);
  return candidates.find(leavesSomethingToDo) ?? candidates[0] ?? null;
}

/** A result in the shape of a tool's `outputSchema`, with the facts in the fields that are named for them. */
export function resultInShape(root: Schema, all: Facts, noun: string | undefined): Json {
  function valueFor(schema: Schema, name: string, depth: number, facts: Facts): Json {
    const isUnwelcome = unwelcome.test(wordsOf(name).join(" "));
    const [shape] = valueShapesOf(schema);
    if (!shape || (isUnwelcome && acceptsNull(schema)) || depth > 3 * deepest) return null;
    if (mainType(shape) === "object") {
      const isWanted = (key: string): boolean =>
        shape.required?.includes(key) || (depth < deepest && !unwelcome.test(wordsOf(key).join(" ")));
      const members = [...(shape.properties ?? [])].filter(([key]) => isWanted(key));
      return shape.properties
        ? Object.fromEntries(members.map(([key, inner]) => [key, valueFor(inner, key, depth + 1, facts)]))
        : facts.values;
    }
    if (mainType(shape) === "array") {
      const sent = (facts.lists ?? []).filter(([, items]) => !isUnwelcome && fits(shape, items, false));
      const holdsScalars = !shape.items || !valueShapesOf(shape.items).some(isContainer);
      const [, echo] = sent.find(([own]) => own === name) ?? (holdsScalars ? sent[0] : undefined) ?? [];
      if (echo) return echo;
      const each = holdsScalars ? undefined : facts.each;
      const usual = facts.exists && !isUnwelcome && depth < deepest ? (each?.length ?? 1) : 0;
      const length = Math.min(Math.max(usual, shape.minItems ?? 0), shape.maxItems ?? longestList, longestList);
      return Array.from({ length }, (_, index) => {
        const item = memberSchema(shape, `${index}`);
        const own = {
          ...facts,
          each: undefined,
          ...each?.[index],
          values: { ...facts.values, ...each?.[index]?.values },
        };
        return item ? valueFor(item, name, depth + 1, own) : facts.values;
      });
    }
    return factFor(name, shape, facts, noun) ?? scalarFor(name, shape, facts);
  }
  return valueFor(root, "", 0, all);
}
