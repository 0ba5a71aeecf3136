import type { Json, JsonObject } from "../../../base/json.js";
import { isIdName, wordsOf } from "../../../base/names.js";
import { outputSchemaOf } from "../../../schema/output-schema.js";
import type { Schema } from "../../../schema/schema.js";
import { acceptsNull, mainType, memberSchema, valueShapesOf } from "../../../schema/shapes.js";
import type { Tool } from "../../../schema/tools.js";
import { fits } from "../../../schema/validate/fits.js";
import type { Draft } from "../draft.js";
import { choicesFor } from "../values/choices.js";
import type { Setting } from "../values/field.js";
import { isStateField } from "./record.js";

const deepest = 4;

/** Fields that would say that something went wrong, is over, or has another page. */
export function isUnwelcome(name: string): boolean {
  const words =
    /\b(errors?|next|cursor|more|truncated|deleted|archived|cancell?ed|refunded|closed|locked|failed|blocked|disabled|expired)\b/;
  return words.test(wordsOf(name).join(" "));
}

function scalarFor(name: string, shape: Schema, setting: Setting): Json {
  if (mainType(shape) === "boolean") return !isUnwelcome(name);
  const plain = [
    ...(isUnwelcome(name) ? [0, ""] : []),
    ...(isStateField(name) ? ["ok", "success", "active", "open", "completed"] : []),
    ...(name === "message" ? ["OK"] : []),
  ];
  const { values, isBlind } = choicesFor(shape, name, setting);
  // Each object has an ID of its own.
  const place = isIdName(name) ? (setting.holder ?? "").length : 0;
  return (
    [...plain, ...(isBlind ? ["default"] : [])].find((value) => fits(shape, value)) ??
    values[place % values.length] ??
    null
  );
}

function valueFor(schema: Schema, name: string, depth: number, setting: Setting): Json {
  const [shape] = valueShapesOf(schema);
  if (!shape || (isUnwelcome(name) && acceptsNull(schema)) || depth > 3 * deepest) return null;
  if (mainType(shape) === "object") {
    const isWanted = (key: string): boolean => shape.required?.includes(key) || (depth < deepest && !isUnwelcome(key));
    const members = [...(shape.properties ?? [])].filter(([key]) => isWanted(key));
    return Object.fromEntries(
      members.map(([key, inner]) => [key, valueFor(inner, key, depth + 1, { ...setting, holder: name })]),
    );
  }
  if (mainType(shape) !== "array") return scalarFor(name, shape, setting);
  const length = Math.min(Math.max(Number(!isUnwelcome(name) && depth < deepest), shape.minItems ?? 0), 30);
  return Array.from({ length }, (_, index) =>
    valueFor(memberSchema(shape, `${index}`) ?? { at: "" }, name, depth + 1, setting),
  );
}

/** A result that keeps to the tool's `outputSchema`, and says that all went well. */
export function sampleResultOf(tool: Tool, { now }: Draft): Json | undefined {
  const schema = outputSchemaOf(tool);
  return schema && valueFor(schema, "", 0, { tool: tool.name, now });
}

/** What a look-up that reads no record is named for, such as a balance, in a form that lets a request go ahead. */
export function namedFactsOf({ name }: Tool): JsonObject {
  const fields = wordsOf(name).flatMap((word): [string, Json][] => {
    if (word === "balance") return [[word, 1_250_000]];
    if (/^(availab|eligib|refundable|stock)/.test(word))
      return [[word.replace(/ility$/, "le").replace("stock", "in_stock"), true]];
    const key = word === "me" || word === "whoami" ? "username" : word;
    const [usual] = /^(email|phone|url|username|timezone)$/.test(key)
      ? choicesFor({ at: "", type: ["string"] }, key).values
      : [];
    return usual === undefined ? [] : [[key, usual]];
  });
  return Object.fromEntries(fields);
}
