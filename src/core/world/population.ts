import { itemAt } from "../base/item-at.js";
import { canonical, distinct, type Json } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { dayMs, hourMs, instantOf, isDay, isMoment, shifted } from "../base/moments.js";
import type { Row } from "../domain/world.js";
import { holds } from "./expressions.js";
import { isOfOneForm } from "./ids.js";
import type { World, WorldRecord } from "./world.js";

// The rows that a record has in general. A trial starts from a few of them.

/** Made rows belong to the first few rows of another record, so that each of those has several. */
const parentsInUse = 4;

/** Every number of a row is scaled alike, which keeps a part below its whole. */
const scales = [1.5, 0.5, 2, 1.25, 3, 0.75, 2.5];

/** A sample's value, as it stands in the row of this index. What was in the past stays there. */
function varied(value: Json, index: number, now: string | undefined): Json {
  if (typeof value === "number" && Math.abs(value) >= 20) {
    const scaled = value * itemAt(scales, index % scales.length);
    return Number.isInteger(value) ? Math.round(scaled) : Number(scaled.toFixed(2));
  }
  if (!isMoment(value)) return value;
  const end = instantOf(value, now) + (isDay(value) ? dayMs : 0);
  const direction = now !== undefined && end > instantOf(now) ? 1 : -1;
  return shifted(value, direction * (index * dayMs + (isDay(value) ? 0 : (index % 3) * hourMs)), now);
}

function idsOfParents({ samples, ids }: WorldRecord): Json[] {
  return ids.slice(0, samples.length || parentsInUse);
}

/** A row like the samples, with this ID. */
export function madeRow(record: WorldRecord, index: number, id: Json, world: World): Row {
  const { samples, fields, refs } = record;
  const alike = samples.filter((own) => isOfOneForm(own[record.id], id));
  const inLine = samples[index % samples.length] ?? {};
  const sample = alike.includes(inLine) ? inLine : (alike[index % alike.length] ?? inLine);
  const inTurn = (values: Json[], step = index): Json => itemAt(values, step % values.length);
  // Each parent gets rows like each sample.
  const round = index + Math.floor(index / Math.max(2, samples.length));
  const references = Object.entries(refs).flatMap(([field, parent]): [string, Json][] => {
    const ids = idsOfParents(world.record(parent));
    if (ids.length === 0 || sample[field] === null || (samples.length > 0 && sample[field] === undefined)) return [];
    // A row that is like a sample belongs where that does: a lamp is no variant of a backpack. Any user may have one.
    const isKept = Array.isArray(sample[field]) || (samples.length > 0 && parent !== world.user?.record);
    return [[field, isKept ? (sample[field] ?? null) : inTurn(ids, round)]];
  });
  const sumsUpOthers = Object.keys(refs).some((field) => Array.isArray(sample[field]));
  const kept = { ...sample, ...Object.fromEntries(references), [record.id]: id };
  const row = {
    [record.id]: id,
    ...Object.fromEntries(
      Object.entries(sample).map(([field, value]) => [
        field,
        sumsUpOthers && typeof value === "number" ? value : varied(value, index, world.now),
      ]),
    ),
    ...Object.fromEntries(Object.entries(fields).map(([field, values]) => [field, inTurn(values)])),
    ...Object.fromEntries(references),
    ...{ [record.id]: id },
  };
  return isSoundRow(row, record, world) ? row : kept;
}

/** The fields that each sample's ID spells out, as `gift_card_1184` does its kind. */
const fieldsInIdOf = memoized(({ samples, id }: WorldRecord): string[] =>
  Object.keys(samples[0] ?? {}).filter(
    (field) =>
      field !== id &&
      distinct(samples.map((row) => row[field] ?? null)).length > 1 &&
      samples.every((row) => isSpelledOut(row, field, id)),
  ),
);

const isSpelledOut = (row: Row, field: string, id: string): boolean =>
  typeof row[field] === "string" && `${row[id] as string}`.startsWith(row[field]);

export function isSoundRow(row: Row, record: WorldRecord, world: World): boolean {
  const { name, id, samples, holds: invariant } = record;
  const isOfItsKind = (field: string): boolean =>
    isSpelledOut(row, field, id) && samples.some((own) => own[field] === row[field]);
  if (!fieldsInIdOf(record).every(isOfItsKind)) return false;
  return invariant === undefined || holds(invariant, { [name]: row }, world) !== false;
}

/** What tells a row from the others that belong to the same rows. */
export function labelKeyOf(row: Row, { label, id }: WorldRecord): string {
  return canonical((label.length > 0 ? label : [id]).map((field) => row[field] ?? null));
}

const populations = new WeakMap<WorldRecord, Row[]>();

/** The samples, and then made rows. A made row that a person could not tell from a sample is left out. */
export function populationOf(record: WorldRecord, world: World): Row[] {
  const known = populations.get(record);
  if (known) return known;
  const { samples, ids } = record;
  const made = ids.slice(samples.length).map((id, index) => madeRow(record, samples.length + index, id, world));
  const keyOf = (row: Row): string =>
    labelKeyOf(row, record) + canonical(Object.keys(record.refs).map((field) => row[field] ?? null));
  const taken = new Set(samples.map(keyOf));
  const isNew = (row: Row): boolean => samples.length === 0 || taken.size < taken.add(keyOf(row)).size;
  const rows = [...samples, ...made.filter(isNew)];
  populations.set(record, rows);
  return rows;
}
