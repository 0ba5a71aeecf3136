import { itemAt } from "../../base/item-at.js";
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { parsePythonJson } from "../../base/python-json.js";
import { unwrappedResult } from "../../base/result-text.js";
import type { Row } from "../../domain/world.js";
import { isSameId } from "../../world/ids.js";
import type { World, WorldRecord } from "../../world/world.js";
import type { Evidence, ValidCall } from "../evidence.js";

// The rows as a conversation has shown them.

function objectsIn(value: Json | undefined): JsonObject[] {
  if (typeof value !== "object" || value === null) return [];
  return [...(isObject(value) ? [value] : []), ...Object.values(value).flatMap(objectsIn)];
}

function parsedResult(result: string): Json {
  const { text } = unwrappedResult(result);
  return parsePythonJson(text) ?? text;
}

/** An order has the ID of its customer too, and is no row of theirs for that. */
function isRowOf(object: JsonObject, id: Json, record: WorldRecord, world: World): boolean {
  const isOfChild = (name: string): boolean => {
    const other = world.record(name);
    return other.id !== record.id && Object.hasOwn(object, other.id) && Object.hasOwn(other.refs, record.id);
  };
  if (isSameId(object[record.id], id)) return !world.recordNames().some(isOfChild);
  return !Object.hasOwn(object, record.id) && isSameId(object.id, id);
}

/** A result may show whole rows where the row itself holds their IDs. */
function withIdsForEmbedded(row: Row, { refs }: WorldRecord, world: World): Row {
  const fields = Object.entries(refs).flatMap(([field, parent]): [string, Json][] => {
    const [shown, { id }] = [row[field], world.record(parent)];
    const ids = objectsIn(shown).flatMap((own) => own[id] ?? []);
    return ids.length === 0 ? [] : [[field, isObject(shown) && Object.hasOwn(shown, id) ? itemAt(ids, 0) : ids]];
  });
  return { ...row, ...Object.fromEntries(fields) };
}

/** All that earlier results have shown of a row. What came later wins. */
export function shownRow(record: WorldRecord, id: Json, call: ValidCall): Row | undefined {
  const showing = call.earlierResults().filter((result) => result.includes(`${id as string}`));
  const rows = showing.flatMap((result) =>
    objectsIn(parsedResult(result)).filter((own) => isRowOf(own, id, record, call.tool.world)),
  );
  return rows.length > 0
    ? withIdsForEmbedded(Object.assign({ [record.id]: id }, ...rows) as Row, record, call.tool.world)
    : undefined;
}

/** In a log, the user is whoever the latest check of their identity returned. */
export function identifiedUser(call: ValidCall, { calls, past }: Evidence): Row | undefined {
  const { world } = call.tool;
  if (!world.user) return undefined;
  const { record, identifiedBy } = world.user;
  const earlier = calls
    .filter(({ judged }) => judged.turn < call.judged.turn)
    .map((own) => ({ ...own, result: own.turn.results?.[own.index] ?? "" }));
  const checks = [...past.flatMap((reply) => reply.calls), ...earlier];
  const check = checks.findLast(
    ({ tool, status }) => [identifiedBy].flat().includes(tool.name) && status === "succeeded",
  );
  if (!check) return undefined;
  const [result, own] = [parsedResult(check.result), world.record(record)];
  const returned = objectsIn(result).find((object) => Object.hasOwn(object, own.id));
  const id = returned?.[own.id] ?? (typeof result === "object" ? undefined : result);
  return id === undefined ? undefined : { ...shownRow(own, id, call), ...returned, [own.id]: id };
}
