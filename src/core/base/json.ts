import { limits } from "./limits.js";
import { cutTo } from "./text.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonical(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${entries.sort().join()}}`;
}

export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
}

export function typeOf(value: Json): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** A value as JSON, short enough for a message. */
export function brief(value: Json, most = 80): string {
  return cutTo(most, JSON.stringify(value));
}

/** Says why a value cannot be walked safely, if it cannot. A value that holds itself is too deep. */
export function oversize(value: unknown): string | undefined {
  let count = 0;
  const visit = (node: unknown, depth: number): string | undefined => {
    if (++count > limits.documentValues) return `holds more than ${limits.documentValues} values`;
    if (typeof node !== "object" || node === null) return undefined;
    if (depth >= limits.nesting) return `is nested more than ${limits.nesting} levels deep`;
    for (const member of Object.values(node)) {
      const reason = visit(member, depth + 1);
      if (reason) return reason;
    }
    return undefined;
  };
  return visit(value, 0);
}

export function distinct<T extends Json>(values: T[]): T[] {
  if (values.every((value) => typeof value !== "object")) return [...new Set(values)];
  return [...new Map(values.map((value) => [canonical(value), value])).values()];
}

export type Defined<T> = { [Key in keyof T as undefined extends T[Key] ? never : Key]: T[Key] } & {
  [Key in keyof T as undefined extends T[Key] ? Key : never]?: Exclude<T[Key], undefined>;
};

/** Without the keys whose value is `undefined`, so that spreading it overwrites nothing with those. */
export function withoutUndefined<T extends object>(value: T): Defined<T> {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as Defined<T>;
}
