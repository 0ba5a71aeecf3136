import { createHash } from "node:crypto";
import { distinct, type Json } from "../base/json.js";

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function digitsFor(seed: string, length: number): string {
  const digits = BigInt(`0x${digestOf(seed)}`).toString();
  return digits.slice(-length).replace(/^0/, "7");
}

/** Another ID in the form of this one: ORD-20417 gives ORD-58203. Each `variant` gives another, and always the same. */
export function idLike(id: Json, variant: number | string): Json {
  const [text, seed] = [`${id as string}`, `${id as string} ${variant}`];
  if (typeof id === "number") return Number(digitsFor(seed, Math.max(2, text.length)));
  // The fixed digits of a UUID stand after its first group.
  const hex = /^[\da-f]{8}(?=-|[\da-f]{8,}$)/.exec(text)?.[0];
  if (hex && /[a-f]/.test(text)) return digestOf(seed).slice(0, 8) + text.slice(8);
  const lastRun = /\d{2,20}(?=\D*$)/;
  if (lastRun.test(text)) return text.replace(lastRun, (run) => digitsFor(seed, run.length));
  return /\d/.test(text)
    ? text.replace(/\d/g, (_, at: number) => digitsFor(`${seed} ${at}`, 1))
    : `${text}-${digitsFor(seed, 2)}`;
}

/** As many as a request may need: one for each item of a long list. */
export const idsInPool = 32;

/** These IDs, and others like the first. */
export function idsLike(ids: Json[]): Json[] {
  const others = ids.slice(0, 1).flatMap((id) => Array.from({ length: idsInPool }, (_, index) => idLike(id, index)));
  return distinct([...ids, ...others]).slice(0, Math.max(ids.length, idsInPool));
}

/** One tool may give as text a number that another takes. */
export function isSameId(a: Json | undefined, b: Json | undefined): boolean {
  return typeof a !== "object" && typeof b !== "object" && a !== undefined && `${a}` === `${b}`;
}

export function inTypeOf(pattern: Json | undefined, value: Json): Json {
  if (typeof pattern === "string" && typeof value === "number") return `${value}`;
  return typeof pattern === "number" && typeof value === "string" && /^\d{1,15}$/.test(value) ? Number(value) : value;
}

/** Whether two IDs differ only in their digits. A card's and a voucher's may not. */
export const isOfOneForm = (a: Json | undefined, b: Json | undefined): boolean =>
  `${a as string}`.replace(/\d+/g, "") === `${b as string}`.replace(/\d+/g, "");
