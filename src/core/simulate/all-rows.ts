import { distinct, type Json } from "../base/json.js";
import { stepsOf, type Case } from "../domain/case.js";
import type { Row, Rows } from "../domain/world.js";
import { callOfStep, referencesOf } from "../world/calls.js";
import type { World } from "../world/world.js";
import { tablesOf, type Tables } from "./tables.js";

function addRow(record: string, id: Json, tables: Tables): void {
  tables.hear(`${id as string}`);
  tables.find(record, id);
}

/** A parent that is added may need one in turn. The population is finite, so this ends. */
function addParents(names: string[], tables: Tables, world: World): void {
  const count = (): number => names.flatMap(tables.rowsOf).length;
  for (let before = -1; before < count();) {
    before = count();
    for (const name of names)
      for (const [field, parent] of Object.entries(world.record(name).refs)) {
        const ids = tables.rowsOf(name).flatMap((row) => row[field] ?? []);
        for (const id of new Set(ids)) addRow(parent, id, tables);
      }
  }
}

/** Each record comes after those that it refers to, as far as they form no circle. */
function parentsFirst(names: string[], world: World): string[] {
  const seen = new Set<string>();
  function withParents(name: string): string[] {
    if (seen.has(name)) return [];
    seen.add(name);
    return [...Object.values(world.record(name).refs).flatMap(withParents), name];
  }
  return names.flatMap(withParents);
}

/** Where a case gives all the rows of a parent, the fillers that belong to others would break a foreign key. */
function dropOrphans(name: string, tables: Tables, world: World): void {
  const hasParents = (row: Row): boolean =>
    Object.entries(world.record(name).refs).every(([field, parent]) =>
      [row[field] ?? []].flat().every((id) => tables.find(parent, id)),
    );
  if (tables.isWhole(name)) return;
  for (const row of tables.rowsOf(name)) if (!hasParents(row)) tables.put(name, row, undefined);
}

/** Every row that a trial starts with. The simulation makes some only once they are asked for, and a real backend cannot. */
export function allRowsOf(testCase: Case, world: World): Rows {
  const names = parentsFirst(distinct([...world.recordNames(), ...Object.keys(testCase.rows ?? {})]), world);
  const tables = tablesOf(testCase, world);
  const calls = stepsOf(testCase).map((step) => callOfStep(step, world));
  for (const { ref, value } of calls.flatMap(referencesOf)) addRow(ref, value, tables);
  addParents(names, tables, world);
  for (const name of names) dropOrphans(name, tables, world);
  return Object.fromEntries(names.map((name) => [name, tables.rowsOf(name)]));
}
