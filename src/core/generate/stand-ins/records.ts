import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { isIdName, squash, wordsOf } from "../../base/names.js";
import { child, keysOf, leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { RecordId } from "../../domain/task.js";
import { nounsIn } from "../../world/draft/links/subject.js";
import { isPerson } from "../../world/draft/meaning.js";
import { idsLike } from "../../world/draft/values/ids.js";

// A record that the suite or an `outputSchema` has shaped serves as a pattern for a task's records.

/** The field that holds this ID: `order_id`, `orderId` or a bare `id`. The fullest name wins. */
export function idKeyIn(record: JsonObject, idName: string): string | undefined {
  const wanted = `_${nounsIn(idName).join("_")}`;
  const isThatId = (key: string): boolean => {
    const own = `_${nounsIn(key).join("_")}`;
    return typeof record[key] !== "object" && (wanted.endsWith(own) || own.endsWith(wanted));
  };
  return Object.keys(record)
    .filter(isThatId)
    .sort((a, b) => b.length - a.length)[0];
}

/** Such an object holds the record's own fields, and no other record. */
const groupsFields = /^(properties|attributes|fields|data|profile|details|contact)$/;

/** The paths of a record's own fields, the outer ones first. */
export function fieldPathsIn(record: JsonObject): string[] {
  const inner = Object.entries(record).flatMap(([key, group]) =>
    groupsFields.test(key) && isObject(group) ? Object.keys(group).map((own) => child(child("", key), own)) : [],
  );
  return [...Object.keys(record).map((key) => child("", key)), ...inner];
}

export function fieldPathIn(record: JsonObject, name: string): string | undefined {
  return fieldPathsIn(record).find((path) => squash(nameAt(path)) === squash(name));
}

/** One tool may give as text a number that another takes. */
export function inTypeOf(pattern: Json | undefined, value: RecordId): RecordId {
  if (typeof pattern === "string") return String(value);
  return typeof pattern === "number" && /^\d{1,15}$/.test(String(value)) ? Number(value) : value;
}

/** A record with these fields. Only an `open` one gains those that it lacks. */
export function withFields(record: JsonObject, fields: JsonObject, open: boolean): JsonObject {
  return Object.entries(fields).reduce((changed, [name, value]) => {
    const path = fieldPathIn(record, name) ?? (open ? child("", name) : undefined);
    return path === undefined ? changed : withValueAt(changed, path, value);
  }, record);
}

export function emailOf(person: string): string {
  return `${person.split(" ").map(squash).join(".")}@example.com`;
}

function valueOfPerson(field: string, pattern: string, person: string): string | undefined {
  const [first, ...last] = person.split(" ");
  const words = wordsOf(field).join(" ");
  if (/\b(first|given) name$/.test(words)) return first;
  if (/\b(last|family) name$|^surname$/.test(words)) return last.join(" ");
  if (/\bemail( address)?$/.test(words)) return emailOf(person);
  if (/^(user ?name|login)$/.test(words)) return squash(person);
  if (/^(full|display) name$/.test(words) || (isPerson(words) && words.endsWith(" name"))) return person;
  const others = isPerson(words) && isIdName(field) ? idsLike(pattern) : [];
  return others[[...person].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % others.length];
}

/** A record with all that it says of a person made to agree with one name. `isThem` where it is that person's own. */
export function aboutPerson(record: JsonObject, person: string, isThem: boolean): JsonObject {
  const own = fieldPathsIn(record);
  return leavesOf(record).reduce((changed, [path]) => {
    const [holder = ""] = keysOf(path);
    const isInTheirs = isPerson(nounsIn(holder).join(" ")) && !own.includes(path);
    const pattern = valueAt(record, path);
    if (typeof pattern !== "string" || !(own.includes(path) || isInTheirs)) return changed;
    const isName = nameAt(path) === "name" && (isThem || isInTheirs);
    return withValueAt(changed, path, isName ? person : (valueOfPerson(nameAt(path), pattern, person) ?? pattern));
  }, record);
}
