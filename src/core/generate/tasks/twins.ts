import { groupBy } from "../../base/group-by.js";
import { itemAt } from "../../base/item-at.js";
import { canonical, type Json, type JsonObject } from "../../base/json.js";
import { dayMs, isMoment, shifted } from "../../base/moments.js";
import { leavesOf } from "../../base/pointer.js";
import type { CaseUser } from "../../domain/case.js";
import type { Row } from "../../domain/world.js";
import { placedFor, readyFor } from "../../simulate/stage.js";
import { recordOf, type WorldCall } from "../../world/calls.js";
import { isOfOneForm } from "../../world/ids.js";
import { populationOf } from "../../world/population.js";
import { shuffled } from "../random.js";
import type { Finder } from "./finder.js";

/** What a strategy builds its task from. */
export interface Draw {
  /** The call, with any ID at the place that is searched for. */
  call: WorldCall;
  /** Its arguments without that ID. */
  stated: JsonObject;
  user?: CaseUser;
  random: () => number;
}

/** A row by the index of its name among the twins, and of its day. The user means `[0, 0]`. */
export type Twin = [name: number, day: number, parent?: Row];

export interface Twins {
  rows: Row[];
  /** What the user says of the row that they mean. */
  sought: JsonObject;
  /** That row, whether or not it is among the others. */
  meant: Row;
}

/** Rows that differ in what names them. The record's own near twins come before its other rows. */
function familyOf({ record, naming, tool }: Finder, { call, random }: Draw): Row[] {
  const population = populationOf(record, tool.world);
  const family = shuffled(record.twins, random)[0] ?? [];
  const bases = shuffled(population, random);
  const candidates =
    family.length > 0 ? family.map((own, index) => ({ ...bases[index % bases.length], ...own })) : bases;
  const expected = recordOf(call) === record.name ? tool.binding().expects : undefined;
  const ready = candidates.map((row) => ({ ...row, ...expected }));
  return groupBy(ready, (row) => canonical(naming.map((field) => row[field] ?? null))).map(([first]) => first);
}

/** The rows of a task. They belong to the same rows, and each would allow the call. There are none where the record has too few names. */
export function twinsFor(
  finder: Finder,
  twins: Twin[],
  draw: Draw,
  { byDay = false, taken = [] as Json[] } = {},
): Twins | undefined {
  const { record, naming, ids } = finder;
  const { call, stated, user, random } = draw;
  const family = familyOf(finder, draw);
  const [first] = family;
  if (
    !first ||
    twins.some(([name]) => name >= family.length) ||
    naming.some((field) => (first[field] ?? null) === null)
  )
    return undefined;
  const used = [...leavesOf(stated).map(([, value]) => value), ...taken].map(String);
  const free = shuffled(ids, random).filter((id) => !used.includes(`${id as string}`));
  if (free.length <= twins.length) return undefined;

  const parents = Object.fromEntries(
    Object.keys(record.refs).flatMap((field) => (first[field] === undefined ? [] : [[field, first[field]]])),
  );
  const firstDay = record.day === undefined ? undefined : first[record.day];
  function freeIdFor(row: Row): Json {
    const alike = free.findIndex((id) => isOfOneForm(id, row[record.id]));
    return itemAt(free.splice(Math.max(0, alike), 1), 0);
  }
  function rowOf([name, day, parent]: Twin): Row {
    const own = itemAt(family, name);
    const placed = placedFor(call, { ...own, ...parents }, record, user);
    const ready = recordOf(call) === record.name ? readyFor(call, placed, record) : placed;
    const dated = isMoment(firstDay) && { [`${record.day}`]: shifted(firstDay, -10 * day * dayMs) };
    const named = Object.fromEntries(naming.map((field) => [field, own[field] ?? null]));
    return { ...ready, ...named, ...dated, ...parent, [record.id]: freeIdFor(own) };
  }
  const rows = twins.map(rowOf);
  const meant = rows[twins.findIndex(([name, day]) => name === 0 && day === 0)] ?? rowOf([0, 0]);
  const said = [...naming, ...(byDay && record.day !== undefined ? [record.day] : [])];
  return { rows, meant, sought: Object.fromEntries(said.map((field) => [field, meant[field] ?? null])) };
}
