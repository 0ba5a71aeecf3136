// What the tools' schemas and a conversation's keys show to be no secret, though it looks like one.
import { isObject, type Json } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import { isIdName, wordsOf } from "../../base/names.js";
import type { ToolDefinition } from "../../domain/tool.js";
import { isLabel } from "./labelled.js";
import { keyOf, withPiecesChanged } from "./pieces.js";

export interface Ordinary {
  /** A schema lists the value, or it stands under a parameter for a number or a date, or as the ID of a thing. */
  has(value: string): boolean;
  /** It is one of a few that a parameter allows, so it does not give away a password that is the same. */
  isCommon(value: string): boolean;
}

interface Facts {
  listed: Set<string>;
  /** The names of parameters for a number or a date, and of those for a number within narrow bounds. */
  typed: Set<string>;
  bounded: Set<string>;
}

/** A person, and a chat with one, is often known by a phone number. */
const party =
  /^(user|customer|client|member|patient|account|contact|caller|callee|sender|recipient|from|to|subscriber|phone|whatsapp|wa|chat|session|conversation)s?$/;

function mayNamePhone(key: string): boolean {
  const words = wordsOf(key);
  return /^(numbers?|destination)$/i.test(key) || words.some((word) => party.test(word));
}

function namesIdOfThing(key: string): boolean {
  return isIdName(key) && wordsOf(key).length > 1;
}

const narrowRange = 1000;

function note(schema: Json, name: string, facts: Facts): void {
  if (Array.isArray(schema)) return schema.forEach((item) => note(item, name, facts));
  if (!isObject(schema)) return;
  const { properties, ...keywords } = schema;
  for (const [key, inner] of Object.entries(isObject(properties) ? properties : {})) note(inner, key, facts);
  for (const inner of Object.values(keywords)) note(inner, name, facts);
  if (isLabel(name)) return;
  const { type, format, minimum, maximum } = schema;
  for (const value of [schema.enum ?? schema.const ?? []].flat())
    if (typeof value !== "object" && !(/^\d+$/.test(`${value}`) && mayNamePhone(name))) facts.listed.add(`${value}`);
  if ([type, format].flat().some((own) => typeof own === "string" && /^(integer|number|date|date-time)$/.test(own)))
    facts.typed.add(name);
  if (typeof minimum === "number" && typeof maximum === "number" && maximum - minimum <= narrowRange)
    facts.bounded.add(name);
}

const factsOf = memoized((tools: ToolDefinition[]): Facts => {
  const facts: Facts = { listed: new Set(), typed: new Set(), bounded: new Set() };
  for (const { parameters } of tools) note(parameters, "", facts);
  return facts;
});

/** Nothing is looked at before the first question. */
export function ordinaryIn(texts: string[], toolLists: ToolDefinition[][]): Ordinary {
  const isIn = (set: keyof Facts, text: string): boolean => toolLists.some((tools) => factsOf(tools)[set].has(text));
  let keysByValue: Map<string, Set<string>> | undefined;

  function keysOfNumbers(): Map<string, Set<string>> {
    const keys = new Map<string, Set<string>>();
    function add(text: string, path: string): string {
      if (/^\d[\d:.TZ+-]{3,35}$/.test(text)) keys.set(text, (keys.get(text) ?? new Set<string>()).add(keyOf(path)));
      return text;
    }
    for (const text of texts) if (/\d{4}/.test(text)) withPiecesChanged(text, add);
    return keys;
  }
  const keysOver = (value: string): string[] =>
    /^\d/.test(value) ? [...((keysByValue ??= keysOfNumbers()).get(value) ?? [])] : [];

  return {
    has(value) {
      const keys = keysOver(value);
      if (/^\d+$/.test(value) && keys.some(mayNamePhone)) return false;
      return isIn("listed", value) || keys.some((key) => isIn("typed", key) || namesIdOfThing(key));
    },
    isCommon: (value) => isIn("listed", value) || keysOver(value).some((key) => isIn("bounded", key)),
  };
}
