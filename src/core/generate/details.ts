import { isObject, type Json, type JsonObject } from "../base/json.js";
import { wordsOf } from "../base/names.js";
import { child } from "../base/pointer.js";
import type { Note, Plan } from "../domain/case.js";
import { unitNamed } from "../world/units.js";

/** One argument in words: "retention" and "30 days". */
export interface Detail {
  label: string;
  said: string;
  /** It is said with a unit, and reads "a retention of 30 days". */
  isAmount: boolean;
}

type Notes = Record<string, Note>;

export function listed(parts: string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts.join("");
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const labels = new Map<string, { words: string[]; unit?: string }>();

export function labelOf(name: string): string {
  return partsOf(name).words.join(" ");
}

const nouns = new Map(
  Object.entries({ expires: "expiry", paid: "payment", starts: "start", ends: "end", created: "creation" }),
);

/** `expires_on` is the expiry date. */
function asNoun(words: string[]): string[] {
  const [verb = "", preposition] = words;
  if (words.length !== 2 || (preposition !== "on" && preposition !== "at")) return words;
  return nouns.has(verb) || verb === "due" ? [nouns.get(verb) ?? verb, preposition === "on" ? "date" : "time"] : words;
}

function partsOf(name: string): { words: string[]; unit?: string } {
  let parts = labels.get(name);
  if (!parts) {
    const words = asNoun(wordsOf(name)).map((word) => (/^(id|url|sql|ip)$/.test(word) ? word.toUpperCase() : word));
    parts = { words: words.length ? words : [name], unit: words.length > 1 ? unitNamed(words.at(-1)) : undefined };
    labels.set(name, parts);
  }
  return parts;
}

export function detailOf(name: string, value: Json, path: string, notes: Notes): Detail {
  const { words, unit } = partsOf(name);
  const note = notes[path];
  if (!unit || typeof value !== "number")
    return { label: words.join(" "), said: say(value, path, notes), isAmount: false };
  const label = words.slice(0, words.at(-2) === "in" && words.length > 2 ? -2 : -1).join(" ");
  return { label, said: note?.say ?? `${value} ${value === 1 ? unit.slice(0, -1) : unit}`, isAmount: true };
}

export function detailsOf({ asked, notes = {} }: Pick<Plan, "asked" | "notes">, path = ""): Detail[] {
  return Object.entries(asked).map(([name, value]) => detailOf(name, value, child(path, name), notes));
}

export function inPassing({ label, said, isAmount }: Detail): string {
  if (isAmount) return `${/^[aeio]/.test(label) ? "an" : "a"} ${label} of ${said}`;
  return /^(true|false|null|the |both |an empty)/.test(said) ? `${label} set to ${said}` : `${label} ${said}`;
}

export function say(value: Json, path: string, notes: Notes): string {
  const { say: given, exact, sumsUp, listed: isListed } = notes[path] ?? {};
  if (given !== undefined) return given;
  if (exact) return "the text below";
  if (sumsUp) return "the gist of the notes below";
  if (isListed) return "the list below";
  if (typeof value === "string") {
    // Dates, addresses and codes are typed bare. Anything else is quoted, so that its ends are plain.
    const isBare = /^[\w@:+-]+(\.\w+)*$/.test(value) && /[\d@]/.test(value) && Number.isNaN(Number(value));
    if (isBare) return value;
    return value.includes('"') ? `\`${value}\`` : `"${value}"`;
  }
  if (Array.isArray(value)) {
    const items = value.map((item, index) => say(item, child(path, index), notes));
    if (items.length === 0) return "an empty list";
    return path.match(/\/\d+$/) ? `[${items.join(", ")}]` : listed(items);
  }
  return isObject(value) ? sayObject(value, path, notes) : String(value);
}

function sayObject(asked: JsonObject, path: string, notes: Notes): string {
  return `(${detailsOf({ asked, notes }, path).map(inPassing).join(", ") || "left blank"})`;
}
