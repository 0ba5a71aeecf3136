import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { isObject, type Json, type JsonObject } from "../../../core/base/json.js";

// A server may send anything. These read a reply's parts as what they should be, and never throw.

/** A maker's type with every field optional, at any depth. The compiler then checks the names that are read. */
export type Loose<T> = T extends (infer Item)[]
  ? Loose<Item>[]
  : T extends object
    ? { [Key in keyof T]?: Loose<T[Key]> | null }
    : T;

export const objectOr = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const textOr = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);
export const countOr = (value: unknown): number | undefined =>
  typeof value === "number" && value >= 0 && value < 2 ** 50 ? value : undefined;

export function objectsIn<Item>(list: Item[] | null | undefined): Item[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** Arguments that came as an object, as text. Parsing rounds a long integer, so those are taken from the body. */
export function argumentsText(parsed: unknown, body: string, keys: (string | number)[]): string {
  if (typeof parsed === "string") return parsed;
  const text = JSON.stringify(parsed ?? {});
  const tree = /\d{16}|e\+/.test(text) ? parseTree(body) : undefined;
  const node = tree && findNodeAtLocation(tree, keys);
  return node ? body.slice(node.offset, node.offset + node.length) : text;
}
