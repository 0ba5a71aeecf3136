import type { JsonObject } from "../base/json.js";
import { squash } from "../base/names.js";
import { anyIndex } from "../base/pointer.js";
import { isWritten, type Case } from "../domain/case.js";
import type { Kept, Search, Task } from "../domain/task.js";
import type { Row } from "../domain/world.js";
import { placedFor, readyFor, rowWithId } from "../simulate/stage.js";
import { callsOfSteps, ownReferencesOf, recordOf, type WorldCall } from "../world/calls.js";
import { conversionOf } from "../world/units.js";
import type { World, WorldRecord } from "../world/world.js";
import { amountsWithUnnamedUnit } from "./units.js";

// A case that an earlier release stored, in today's form. Its ID stays, so that it keeps its pair in a baseline.

/** Before there was a world, a task had tables of its own. */
interface StoredTable {
  noun: string;
  idName: string;
  rows: { id: string | number; fields: Row; parent?: string | number }[];
  sought: JsonObject;
  firstPage?: number;
}

type StoredTask = Omit<Task, "search"> & {
  search?: Search | { idPath: string; tables: StoredTable[]; matches: number };
  rewrite?: { fields: Row; kept: Record<string, Kept> };
};

function rowsOfTable(
  { rows }: StoredTable,
  record: WorldRecord,
  parent: string | undefined,
  call: WorldCall,
  { lookUps }: StoredTask,
): Row[] {
  const { world } = call.tool;
  const [parentField] = Object.entries(record.refs).find(([, name]) => name === parent) ?? [];
  const listing = callsOfSteps(lookUps, world).find((own) => recordOf(own) === record.name);
  return rows.map(({ id, fields, parent: parentId }) => {
    const placed = placedFor(listing ?? call, rowWithId(id, record, world), record);
    const ready = recordOf(call) === record.name ? readyFor(call, placed, record) : placed;
    return {
      ...ready,
      ...fields,
      ...(parentField !== undefined && parentId !== undefined && { [parentField]: parentId }),
    };
  });
}

function withRowsOfTask(testCase: Case, task: StoredTask, call: WorldCall): Case {
  const { world } = call.tool;
  const { search, rewrite, ...rest } = task;
  if (rewrite) {
    const [own] = ownReferencesOf(call);
    const rows = own && { [own.ref]: [{ ...rowWithId(own.value, world.record(own.ref), world), ...rewrite.fields }] };
    return { ...testCase, rows, task: { ...rest, kept: rewrite.kept } };
  }
  if (!search || !("tables" in search)) return testCase;
  const { idPath, tables, matches } = search;
  const [last, ofParent] = tables.toReversed() as [StoredTable, StoredTable?];
  const record = world.record(call.tool.binding().parameters[anyIndex(idPath)]?.ref ?? last.noun.replaceAll(" ", "_"));
  const parents = Object.values(record.refs).map(world.record);
  const parent = ofParent && (parents.find(({ id }) => squash(id) === squash(ofParent.idName)) ?? parents[0]);
  const rows = {
    [record.name]: rowsOfTable(last, record, parent?.name, call, task),
    ...(ofParent && parent && { [parent.name]: rowsOfTable(ofParent, parent, undefined, call, task) }),
  };
  return {
    ...testCase,
    rows,
    task: { ...rest, pageSize: last.firstPage, search: { idPath, record: record.name, sought: last.sought, matches } },
  };
}

/** The first release said a bare "amount: 250" where only the description speaks of cents. That may well mean dollars. */
function withUnitsLeftOpen(testCase: Case, { tool, values }: WorldCall): Case {
  const open = amountsWithUnnamedUnit(values, tool).flatMap(({ path, value, unit }) => {
    const { factor } = conversionOf(unit) ?? {};
    return factor === undefined || testCase.notes?.[path] ? [] : [[path, { or: value * factor }] as const];
  });
  return open.length > 0 ? { ...testCase, notes: { ...testCase.notes, ...Object.fromEntries(open) } } : testCase;
}

export function converted(testCase: Case, world: World): Case {
  const tool = world.tool(testCase.tool ?? "");
  if (!tool || !testCase.asked || isWritten(testCase) || testCase.script) return testCase;
  const call = { tool, values: testCase.asked };
  return withUnitsLeftOpen(testCase.task ? withRowsOfTask(testCase, testCase.task, call) : testCase, call);
}
