import { isObject, type Json } from "./json.js";
import { ownValue } from "./own-value.js";

export function child(pointer: string, key: string | number): string {
  const isPlain = typeof key === "number" || !(key.includes("~") || key.includes("/"));
  return `${pointer}/${isPlain ? key : key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function keysOf(pointer: string): string[] {
  const keys = pointer.split("/").slice(1);
  return pointer.includes("~") ? keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")) : keys;
}

export function parentOf(pointer: string): string {
  return pointer.slice(0, Math.max(0, pointer.lastIndexOf("/")));
}

export function member(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) ? ownValue(value, key) : undefined;
}

export function valueAt(value: Json | undefined, pointer: string): Json | undefined {
  return keysOf(pointer).reduce(member, value);
}

/** A copy with `next` at the pointer. `undefined` removes what is there. */
export function withValueAt<T extends Json>(value: T, pointer: string, next: Json | undefined): T {
  const replace = (node: Json | undefined, [key, ...rest]: string[]): Json | undefined => {
    if (key === undefined) return next;
    const inner = replace(member(node, key), rest);
    if (Array.isArray(node)) return node.toSpliced(Number(key), 1, ...(inner === undefined ? [] : [inner]));
    const object = isObject(node) ? node : {};
    if (inner !== undefined) return { ...object, [key]: inner };
    return Object.fromEntries(Object.entries(object).filter(([name]) => name !== key));
  };
  return replace(value, keysOf(pointer)) as T;
}

/** A copy without what is at the pointer, and without the objects and lists that held nothing else. */
export function without<T extends Json>(value: T, pointer: string): T {
  const rest = withValueAt(value, pointer, undefined);
  const outer = parentOf(pointer);
  return outer !== "" && Object.keys(valueAt(rest, outer) ?? {}).length === 0 ? without(rest, outer) : rest;
}

/** Every scalar and empty container of a value, with its pointer. */
export function leavesOf(value: Json, pointer = ""): [string, Json][] {
  const leaves: [string, Json][] = [];
  function visit(node: Json, at: string): void {
    const entries = typeof node === "object" && node !== null ? Object.entries(node) : [];
    if (entries.length === 0) leaves.push([at, node]);
    for (const [key, inner] of entries) visit(inner, child(at, key));
  }
  visit(value, pointer);
  return leaves;
}

/** With `*` for each index, so that the same fault in two items of a list is one fault. */
export function anyIndex(pointer: string): string {
  return pointer.replace(/\/\d+(?=\/|$)/g, "/*");
}

export function isWithin(pointer: string, outer: string): boolean {
  return pointer === outer || pointer.startsWith(`${outer}/`);
}

/** The name of the parameter that a pointer ends in: `/tags/0` is `tags`. */
export function nameAt(pointer: string): string {
  return keysOf(pointer).findLast((key) => !/^(\d+|\*)$/.test(key)) ?? "";
}

/** The values at a pointer that has `*` for an index, each with its own pointer. */
export function valuesMatching(value: Json, pattern: string): [string, Json][] {
  const step = ([path, node]: [string, Json], key: string): [string, Json][] => {
    if (key === "*" && Array.isArray(node)) return node.map((item, index) => [child(path, index), item]);
    const inner = member(node, key);
    return inner === undefined ? [] : [[child(path, key), inner]];
  };
  return keysOf(pattern).reduce<[string, Json][]>(
    (found, key) => found.flatMap((own) => step(own, key)),
    [["", value]],
  );
}
