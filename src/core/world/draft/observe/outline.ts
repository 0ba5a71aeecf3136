import { groupBy, type NonEmpty } from "../../../base/group-by.js";
import { distinct, isObject, type Json, type JsonObject } from "../../../base/json.js";
import { child, keysOf } from "../../../base/pointer.js";
import { isSameId } from "../../ids.js";
import type { Sighting } from "./sightings.js";

// Many values of one place in the results, laid over each other.

/** One value, with where it was seen. */
export interface Seen<Value = Json> {
  value: Value;
  sighting: Sighting;
  /** The object that holds it, and its key in a map. */
  holder?: JsonObject;
  key?: string;
}

export interface Outline {
  /** With `*` for an index, or for a key that is a value. */
  path: string;
  name: string;
  seen: Seen[];
  /** Of an object, by their keys. */
  fields: Map<string, Outline>;
  /** Of a list, or of a `map`. */
  item?: Outline;
  is: "object" | "list" | "map" | "plain";
}

/** As a programmer writes one. Any other key is a value, such as an ID or an address. */
export const isFieldName = (key: string): boolean =>
  /^[A-Za-z_$@][A-Za-z_$-]*\d{0,2}[A-Za-z_]*$/.test(key) && key.length <= 40;

const sortOf = (value: Json): Outline["is"] => (Array.isArray(value) ? "list" : isObject(value) ? "object" : "plain");

/** Its keys are values where most are no names, or where each names a value like all the others and no other object has them. */
function isMap(objects: JsonObject[]): boolean {
  const keys = distinct(objects.flatMap(Object.keys));
  if (keys.length === 0) return false;
  if (2 * keys.filter(isFieldName).length < keys.length) return true;
  const members = objects.flatMap((object) => Object.entries(object));
  const holdsItsKey = ([key, member]: [string, Json]): boolean =>
    isObject(member) && Object.values(member).some((own) => isSameId(own, key));
  const forms = distinct(
    members.map(([, member]) =>
      isObject(member) ? Object.keys(member).join() : `${member as string}`.replace(/\d/g, "0"),
    ),
  );
  return members.every(holdsItsKey) || (keys.length > 8 && forms.length === 1 && forms[0]?.includes("0") === true);
}

/** A key that only one of several objects has may be a value after all, and is left out. */
function keysOfAll(objects: JsonObject[]): string[] {
  const different = distinct(objects);
  const isShared = (key: string): boolean =>
    different.filter((object) => Object.hasOwn(object, key)).length >= Math.min(2, different.length);
  return distinct(objects.flatMap(Object.keys)).filter((key) => isFieldName(key) && isShared(key));
}

/** Deeper and longer parts add nothing to a shape. */
const most = { depth: 8, items: 60, fields: 120 };

export function outlineOf(all: Seen[], path = "", name = ""): Outline {
  const given = all.filter(({ value }) => value !== null);
  const [seen = all] = groupBy(given, ({ value }) => sortOf(value)).sort((a, b) => b.length - a.length);
  const outline: Outline = { path, name, seen, fields: new Map(), is: sortOf(seen[0]?.value ?? null) };
  if (outline.is === "plain" || keysOf(path).length >= most.depth) return outline;
  const objects = seen.map(({ value }) => value).filter(isObject);
  if (outline.is === "list" || isMap(objects)) {
    const items = seen.flatMap(({ value, sighting, holder }) =>
      Object.entries(value as object)
        .slice(0, most.items)
        .map(([key, item]: [string, Json]) => ({ value: item, sighting, holder, key })),
    );
    return { ...outline, is: outline.is === "list" ? "list" : "map", item: outlineOf(items, child(path, "*"), name) };
  }
  for (const key of keysOfAll(objects).slice(0, most.fields)) {
    const members = seen.flatMap(({ value, sighting }) =>
      isObject(value) && Object.hasOwn(value, key) ? [{ value: value[key] ?? null, sighting, holder: value }] : [],
    );
    outline.fields.set(key, outlineOf(members, child(path, key), key));
  }
  return outline;
}

/** It and all within it, the outer ones first. */
export function partsOfOutline(outline: Outline): Outline[] {
  const parts = [outline];
  for (const { fields, item } of parts) parts.push(...fields.values(), ...(item ? [item] : []));
  return parts;
}

/** Objects by the keys that they have: a card has other fields than a voucher. The three commonest kinds, in that order. */
export function kindsAmong(seen: Seen[]): NonEmpty<Seen>[] {
  return groupBy(seen, ({ value }) =>
    Object.keys(value ?? {})
      .sort()
      .join(),
  )
    .sort((a, b) => b.length - a.length)
    .slice(0, 3);
}
