import type { Json, JsonObject } from "../base/json.js";
import { byText } from "../base/memoized.js";
import { standsIn } from "../base/stands-in.js";
import { textOfMessage } from "../domain/message.js";
import type { Row } from "../domain/world.js";
import { isSameId } from "../world/ids.js";
import type { World, WorldRecord } from "../world/world.js";
import { newValuesOf, placedFor, requestedCallsOf, rowWithId, stagedRows, type Scene } from "./stage.js";

/** The rows of one trial, as they are now. */
export interface Tables {
  rowsOf(record: string): Row[];
  /** `values` are those of the call, which hold the rest of an ID of several parts. */
  find(record: string, id: Json, values?: JsonObject): Row | undefined;
  /** With no `after` it removes the row, and with no `before` it adds one. */
  put(record: string, before: Row | undefined, after: Row | undefined): void;
  /** Notes a text that the model has been told. */
  hear(text: string): void;
  wasTold(value: Json): boolean;
  /** Whether the case gives all the rows of a record. */
  isWhole(record: string): boolean;
  /** Whether a row is only there so that lists are not empty. */
  isFiller(record: string, row: Row): boolean;
}

/** Every turn of a trial starts from the same rows, and so does every repeat of its case. */
const stages = new WeakMap<Scene, { world: World; rowsOf(record: string): Row[] }>();

function stageOf(scene: Scene, world: World): (record: string) => Row[] {
  if (stages.get(scene)?.world !== world)
    stages.set(scene, { world, rowsOf: byText((name) => stagedRows(world.record(name), scene, world)) });
  return (stages.get(scene) as { rowsOf(record: string): Row[] }).rowsOf;
}

export function tablesOf(scene: Scene, world: World): Tables {
  const tables = new Map<string, Row[]>();
  const told = [world.system, ...(scene.messages ?? []).map(textOfMessage)];
  const removed: [record: string, id: Json | undefined][] = [];
  const rowsOf = (record: string): Row[] => tables.get(record) ?? stageOf(scene, world)(record);
  const wasTold = (value: Json): boolean => told.some((text) => standsIn(value, text));
  const isWhole = (record: string): boolean => scene.rows?.[record] !== undefined;

  function put(record: string, before: Row | undefined, after: Row | undefined): void {
    const rows = rowsOf(record);
    const added = after ? [after] : [];
    const changed = before ? rows.flatMap((row) => (row === before ? added : [row])) : [...rows, ...added];
    if (before && !after) removed.push([record, before[world.record(record).id]]);
    tables.set(record, changed);
  }

  /** A row comes to be for each ID that the model has been given, by the prompt or by a result. */
  function rowOnDemand(record: WorldRecord, id: Json): Row | undefined {
    const isSample = record.samples.some((row) => isSameId(row[record.id], id));
    const isGone = removed.some(([name, own]) => name === record.name && isSameId(own, id));
    const isUnborn = newValuesOf(requestedCallsOf(scene, world), record).some((value) => isSameId(value, id));
    if (isWhole(record.name) || isGone || isUnborn || !(isSample || wasTold(id))) return undefined;
    const row = placedFor(undefined, rowWithId(id, record, world), record);
    put(record.name, undefined, row);
    return row;
  }

  return {
    rowsOf,
    find(name, id, values = {}) {
      const record = world.record(name);
      const withId = rowsOf(name).filter((row) => isSameId(row[record.id], id));
      const isInScope = (row: Row): boolean =>
        record.scope.every((field) => isSameId(values[field] ?? row[field], row[field]));
      return withId.length > 0 ? withId.find(isInScope) : rowOnDemand(record, id);
    },
    put,
    hear: (text) => void told.push(text),
    wasTold,
    isWhole,
    isFiller: (record, row) =>
      !isWhole(record) && !world.record(record).samples.includes(row) && stageOf(scene, world)(record).includes(row),
  };
}
