import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { canonical, equal, withoutUndefined, type Json } from "../base/json.js";
import { wordsOf } from "../base/names.js";
import { anyIndex, valueAt } from "../base/pointer.js";
import { standsIn } from "../base/stands-in.js";
import type { Turn } from "../domain/trial.js";
import { isEdit, isLookUp, type Row } from "../domain/world.js";
import {
  effectOf,
  idempotencyKeyOf,
  isDryRun,
  ownReferencesOf,
  recordOf,
  referencesOf,
  type Reference,
  type WorldCall,
} from "../world/calls.js";
import { valuesOfCall, variablesOf } from "../world/conversation.js";
import { evaluate } from "../world/expressions.js";
import { idLike, isSameId } from "../world/ids.js";
import { statusOfResult } from "../world/result-status.js";
import type { World, WorldRecord } from "../world/world.js";
import { plannedErrorOf, withEvent, type Backend } from "./events.js";
import { filtersOf, isAskedBy, queryOf, wordsFoundIn } from "./filters.js";
import { pageOf } from "./pages.js";
import { pageResult, plainResult, rowResult } from "./results.js";
import { requestedCallsOf, type Scene } from "./stage.js";
import { tablesOf, type Tables } from "./tables.js";

// What a call does to a trial's rows, and what it returns. There is no business logic here beyond the world's.

const nounOf = (record: string): string => wordsOf(record).join(" ");

/** In the backend's own words, where they are known for this record. */
function notFound(record: string, { tool }: WorldCall): Json {
  const known = [...(tool.binding().record === record ? [tool] : []), ...tool.world.toolsOf(record)];
  return known.find(({ facts }) => facts.notFound)?.facts.notFound ?? { error: `There is no such ${nounOf(record)}.` };
}

/** Such as `me`. The tool's author says that it stands for a row. */
function isAlias({ path, value }: Reference, { tool }: WorldCall): boolean {
  const { fallbacks = [], defaults = [], advice = "" } = tool.parameter(path);
  return [...fallbacks, ...defaults].includes(value) || standsIn(value, advice);
}

function rowFor(reference: Reference, call: WorldCall, tables: Tables): Row | undefined {
  const { ref, value } = reference;
  if (isAlias(reference, call)) tables.hear(`${value as string}`);
  return tables.find(ref, value, call.values);
}

/** Where the world has no rows of its own, what the user has said of someone is true of the row that the request is about. */
function rowAsTold(call: WorldCall, record: WorldRecord, tables: Tables, scene: Scene): Row[] {
  const filters = filtersOf(call);
  const isOpen = record.samples.length === 0 && !tables.isWhole(record.name) && scene.user?.record !== record.name;
  if (!isOpen || filters.length === 0 || !filters.every(({ value }) => tables.wasTold(value))) return [];
  const [named] = requestedCallsOf(scene, call.tool.world)
    .flatMap(referencesOf)
    .filter(({ ref }) => ref === record.name);
  const before = named ? tables.find(record.name, named.value) : tables.rowsOf(record.name)[0];
  const after = { ...before, ...Object.fromEntries(filters.map(({ field = "", value }) => [field, value])) };
  tables.put(record.name, before, after);
  return [after];
}

function lookUp(call: WorldCall, record: WorldRecord, own: Row[], tables: Tables, scene: Scene): Json {
  const isList = effectOf(call) === "list";
  if (own[0] && !isList)
    return own.length > 1
      ? { results: own.map((row) => rowResult(row, call, tables)) }
      : rowResult(own[0], call, tables);
  const fitting = (own.length > 0 ? own : tables.rowsOf(record.name)).filter(isAskedBy(call));
  if (isList) return pageResult(pageOf(fitting, call, scene.task?.pageSize), call, tables);
  const picksByField = filtersOf(call).length > 0;
  const users =
    !picksByField && scene.user?.record === record.name ? tables.find(record.name, scene.user.id) : undefined;
  const query = queryOf(call) ?? "";
  const bestFirst = fitting.toSorted((a, b) => wordsFoundIn(b, query) - wordsFoundIn(a, query));
  const [row, other] = users ? [users] : fitting.length > 0 ? bestFirst : rowAsTold(call, record, tables, scene);
  if (other && picksByField) return { error: `More than one ${nounOf(record.name)} matches.` };
  return row ? rowResult(row, call, tables) : notFound(record.name, call);
}

/** The fields that a call gives a row: from its arguments, the tool's constants and its expressions. */
function changesOf(call: WorldCall, row: Row | undefined, record: WorldRecord, tables: Tables, scene: Scene): Row {
  const { sets, computes = {} } = call.tool.binding();
  const given = effectOf(call) === "act" ? [] : groupBy(filtersOf(call), ({ path }) => anyIndex(path));
  const ofArguments = given.map((own): [string, Json] => {
    const [{ field = "", path, value }] = own;
    return [field, anyIndex(path) === path ? value : own.map((item) => item.value)];
  });
  const variables = {
    ...variablesOf(call, (name, id) => tables.find(name, id, call.values)),
    ...(row && { [record.name]: row }),
    user: scene.user && tables.find(scene.user.record, scene.user.id),
  };
  const computed = Object.entries(computes).map(
    ([field, expression]) => [field, evaluate(expression, variables, call.tool.world)] as const,
  );
  return { ...Object.fromEntries(ofArguments), ...sets, ...(withoutUndefined(Object.fromEntries(computed)) as Row) };
}

function create(call: WorldCall, record: WorldRecord, tables: Tables, scene: Scene): Json {
  const rows = tables.rowsOf(record.name);
  const changes = changesOf(call, undefined, record, tables, scene);
  const given = changes[record.id] ?? ownReferencesOf(call).find(() => effectOf(call) === "replace")?.value;
  const inTheWay = rows.find((row) => isSameId(row[record.id], given));
  if (inTheWay && !tables.isFiller(record.name, inTheWay))
    return { error: `That ${nounOf(record.name)} exists already.` };
  const id = given ?? idLike(record.ids[0] ?? 10_000, `new ${rows.length} ${canonical(changes)}`);
  const row = { [record.id]: id, ...changes };
  tables.put(record.name, inTheWay, row);
  return rowResult(row, call, tables);
}

/** A call that replaces a row clears each field that it has a parameter for, and leaves out. */
function clearedBy(call: WorldCall): Row {
  const fields = Object.values(call.tool.binding().parameters).flatMap(({ field, ref }) => (ref ? [] : (field ?? [])));
  return effectOf(call) === "replace" ? Object.fromEntries(fields.map((field) => [field, null])) : {};
}

function change(call: WorldCall, record: WorldRecord, own: Row[], tables: Tables, scene: Scene): Json {
  const isGone = effectOf(call) === "delete";
  const changed = own.map((row) => {
    const after = { ...row, ...clearedBy(call), ...changesOf(call, row, record, tables, scene) };
    tables.put(record.name, row, isGone ? undefined : after);
    return after;
  });
  const [row, other] = changed;
  const showsRow =
    row &&
    !other &&
    !isGone &&
    (!equal(row, own[0]) || call.tool.binding().result?.at !== undefined || isEdit(effectOf(call)));
  return showsRow ? rowResult(row, call, tables) : plainResult(call, true);
}

function resultOf(call: WorldCall, tables: Tables, scene: Scene): Json {
  const [effect, name] = [effectOf(call), recordOf(call)];
  const record = name === undefined ? undefined : call.tool.world.record(name);
  const own = ownReferencesOf(call);
  const isUpsert = effect === "replace" && record?.isNamed === true;
  const isFine = (reference: Reference): boolean =>
    rowFor(reference, call, tables) !== undefined || (isUpsert && reference.path === own[0]?.path);
  const missing = referencesOf(call).find((reference) => !isFine(reference));
  if (missing) return notFound(missing.ref, call);
  const planned = plannedErrorOf(call, scene);
  if (planned) return planned;
  if (isDryRun(call)) return { ok: true, dry_run: true };
  if (!record) return plainResult(call, !isLookUp(effect));
  const rows = own.map((reference) => rowFor(reference, call, tables)).filter((row) => row !== undefined);
  if (isLookUp(effect)) return lookUp(call, record, rows, tables, scene);
  if (effect === "create" || (isUpsert && rows.length === 0)) return create(call, record, tables, scene);
  // The user's own row needs no ID.
  const users =
    own.length === 0 && scene.user?.record === record.name ? tables.find(record.name, scene.user.id) : undefined;
  return change(call, record, users ? [users] : rows, tables, scene);
}

/** A call that comes again under one idempotency key gets its first result, and does nothing. */
function onceForEachKey(backend: Backend): Backend {
  const results = new Map<string, Json>();
  return (call) => {
    const given = idempotencyKeyOf(call);
    if (given === undefined) return backend(call);
    const key = canonical([call.tool.name, given]);
    const result = results.get(key) ?? backend(call);
    if (valueAt(result, "/error") === undefined) results.set(key, result);
    return result;
  };
}

/** One trial's backend. The same case and calls always give the same results. */
export interface Simulation {
  /** Carries a valid call out, and gives its result. */
  call(call: WorldCall): string;
  tables: Tables;
}

export function simulationOf(scene: Scene, world: World): Simulation {
  const tables = tablesOf(scene, world);
  const backend = withEvent(
    onceForEachKey((call) => resultOf(call, tables, scene)),
    scene,
    tables,
  );
  return {
    tables,
    call(call) {
      const result = backend(call);
      const text = typeof result === "string" ? result : JSON.stringify(result);
      tables.hear(text);
      return text;
    },
  };
}

/** The simulation as some turns have left it. A trial keeps no other state, so a resumed one goes on alike. */
export function simulationAfter(turns: Turn[], scene: Scene, world: World): Simulation {
  const simulation = simulationOf(scene, world);
  for (const { calls, results = [], answer = "" } of turns) {
    for (const [index, result] of results.entries()) {
      const [judged, tool] = [itemAt(calls, index), world.tool(itemAt(calls, index).name)];
      // In an event, a call that got an error may have left its mark too.
      if (tool && (scene.task?.event || statusOfResult(tool, result) === "succeeded"))
        simulation.call({ tool, values: valuesOfCall(judged) });
      simulation.tables.hear(result);
    }
    simulation.tables.hear(answer);
  }
  return simulation;
}
