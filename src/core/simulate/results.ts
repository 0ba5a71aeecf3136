import { applyEdits, modify } from "jsonc-parser";
import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { equal, isObject, parseJson, typeOf, type Json, type JsonObject } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { wordsOf } from "../base/names.js";
import { ownValue } from "../base/own-value.js";
import { child, keysOf, leavesOf, member, nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { isLookUp, type PageMark, type Row } from "../domain/world.js";
import { outputSchemaOf } from "../schema/output-schema.js";
import { effectOf, hasSettledShape, recordOf, type Reference, type WorldCall } from "../world/calls.js";
import { inTypeOf, isSameId } from "../world/ids.js";
import type { World, WorldRecord, WorldTool } from "../world/world.js";
import { pagingOf, type Page } from "./pages.js";
import type { Tables } from "./tables.js";

// Rows, in the shape of a tool's results.

/** The rows that belong to one, by their own field or else by the IDs that it holds. */
function embeddedIn(row: Row, field: string, parent: WorldRecord, own: WorldRecord, tables: Tables): Row[] {
  const [link] = Object.entries(own.refs).find(([, record]) => record === parent.name) ?? [];
  if (link !== undefined) return tables.rowsOf(own.name).filter((other) => isSameId(other[link], row[parent.id]));
  return [row[field] ?? []]
    .flat()
    .map((id) => tables.find(own.name, id))
    .filter((found) => found !== undefined);
}

function withEmbedded(row: Row, record: WorldRecord, tables: Tables, world: World): Row {
  const fields = Object.entries(record.embeds).map(([field, { record: name, as }]): [string, Json] => {
    const own = world.record(name);
    const rows = embeddedIn(row, field, record, own, tables);
    if (as === "map") return [field, Object.fromEntries(rows.map((inner) => [`${inner[own.id] as string}`, inner]))];
    return [field, as === "ids" ? rows.map((inner) => inner[own.id] ?? null) : rows];
  });
  return { ...row, ...Object.fromEntries(fields) };
}

/** Rows that another embeds, with only the fields that the sample shows of such a row. A voucher has no brand, though a card has. */
function likeSample(embedded: Json, sample: Json | undefined, { samples }: WorldRecord): Json {
  const [pattern] = typeof sample === "object" && sample !== null ? Object.values(sample) : [];
  const isOfOtherKind = (field: string, row: Row): boolean =>
    !Object.hasOwn(row, field) && samples.some((own) => Object.hasOwn(own, field));
  function shown(row: Json): Json {
    if (!isObject(row) || !isObject(pattern)) return row;
    const fields = Object.keys(pattern).filter((field) => !isOfOtherKind(field, row));
    return Object.fromEntries(fields.map((field) => [field, row[field] ?? pattern[field] ?? null]));
  }
  if (Array.isArray(embedded)) return embedded.map(shown);
  return Object.fromEntries(Object.entries(embedded ?? {}).map(([id, row]) => [id, shown(row)]));
}

/** A result whose shape is not settled gains the fields that its sample lacks. */
function shownRow(given: Row, pattern: Json | undefined, call: WorldCall, tables: Tables): Json {
  const { tool } = call;
  const { returns, result: { fields } = {} } = tool.binding();
  const record = tool.world.record(recordOf(call) ?? "");
  const row = withEmbedded(given, record, tables, tool.world);
  if (returns !== undefined) return row[returns] ?? null;
  if (!fields || !isObject(pattern) || Object.keys(pattern).length === 0) return row;
  return Object.entries(row).reduce((shown, [field, value]) => {
    const path = Object.hasOwn(fields, field) ? fields[field] : hasSettledShape(tool) ? undefined : child("", field);
    if (path === undefined) return shown;
    const like = valueAt(pattern, path);
    const embed = ownValue(record.embeds, field);
    return withValueAt(
      shown,
      path,
      embed ? likeSample(value, like, tool.world.record(embed.record)) : inTypeOf(like, value),
    );
  }, pattern);
}

/** A field takes the argument of its name, as a `cancel_reason` does the `reason`. A list takes the one list of the call that no other field has taken. */
function echoed(pattern: Json, values: JsonObject, verb = ""): Json {
  if (!isObject(pattern)) return pattern;
  const lists = Object.entries(values).filter(([key, value]) => Array.isArray(value) && !Object.hasOwn(pattern, key));
  const fieldOf = (key: string, inner: Json): Json => {
    const named =
      member(values, key) ?? (key.startsWith(`${verb}_`) ? member(values, key.slice(verb.length + 1)) : undefined);
    const given = named ?? (Array.isArray(inner) && lists.length === 1 ? lists[0]?.[1] : undefined);
    if (isObject(given) && equal(inner, {})) return given;
    if (given === undefined || typeOf(given) !== typeOf(inner) || isObject(inner))
      return echoed(inner, isObject(given) ? given : values);
    if (!Array.isArray(inner) || !Array.isArray(given)) return given;
    const [item = null] = inner;
    return given.every((own) => typeOf(own) === typeOf(item))
      ? given.map((own) => (isObject(own) ? echoed(item, own) : own))
      : inner;
  };
  return Object.fromEntries(Object.entries(pattern).map(([key, inner]) => [key, fieldOf(key, inner)]));
}

/** A result that shows no row agrees with the call, wherever it has a field with the name of an argument. */
export function plainResult({ tool, values }: WorldCall, isAction: boolean): Json {
  const { sample } = tool.binding().result ?? {};
  if (sample === undefined) return isAction ? { ok: true } : { ok: true, ...values };
  const echo = echoed(sample, values, wordsOf(tool.name)[0]);
  return isObject(echo) && !outputSchemaOf(tool) && !isAction ? { ...values, ...echo } : echo;
}

function isCheckOfIdentity({ tool }: WorldCall): boolean {
  const { identifiedBy, record } = tool.world.user ?? {};
  const hasOtherLookUp = (name: string): boolean =>
    tool.world
      .toolsOf(name)
      .some((other) => other.facts.effect === "read" && ![identifiedBy].flat().includes(other.name));
  return [identifiedBy].flat().includes(tool.name) && record !== undefined && hasOtherLookUp(record);
}

/** A check says who the user is and no more. Otherwise a model would have no need of the look-up that they ask for. */
function asIdentified(row: Row, { tool: { world } }: WorldCall): Row {
  const { record = "", knows = [] } = world.user ?? {};
  const { id, label } = world.record(record);
  return Object.fromEntries(Object.entries(row).filter(([field]) => [id, ...label, ...knows].includes(field)));
}

export function rowResult(row: Row, call: WorldCall, tables: Tables): Json {
  const { result: shape, returns } = call.tool.binding();
  const acts = !isLookUp(effectOf(call));
  if (!shape) {
    const shown = shownRow(isCheckOfIdentity(call) ? asIdentified(row, call) : row, undefined, call, tables);
    return acts && returns === undefined && isObject(shown) ? { ok: true, ...shown } : shown;
  }
  const around = plainResult(call, true);
  return shape.at === undefined
    ? around
    : withValueAt(around, shape.at, shownRow(row, valueAt(around, shape.at), call, tables));
}

function withPageMarks(result: Json, marks: Record<string, PageMark>, { next, ...counts }: Page): Json {
  return Object.entries(marks).reduce((marked, [path, mark]) => {
    const like = valueAt(result, path);
    if (mark === "more" || mark === "last")
      return withValueAt(marked, path, (next !== undefined) === (mark === "more"));
    if (mark !== "next") return withValueAt(marked, path, inTypeOf(like, counts[mark]));
    return withValueAt(marked, path, next === undefined ? like && null : inTypeOf(like, next));
  }, result);
}

/** A long list is shown many times over, in a proof and in each later turn. Only a row that embeds others can look different then. */
const listedRowsOf = memoized<WorldTool, WeakMap<Row, Json>>(() => new WeakMap());

export function pageResult(page: Page, call: WorldCall, tables: Tables): Json {
  const { sample, at, pages = {}, keyedBy } = call.tool.binding().result ?? {};
  const [pattern] = Object.values((at !== undefined && valueAt(sample, at)) || []) as Json[];
  const embeds = Object.keys(call.tool.world.record(recordOf(call) ?? "").embeds).length > 0;
  const known = embeds ? new WeakMap<Row, Json>() : listedRowsOf(call.tool);
  const rows = page.rows.map((row) => {
    if (!known.has(row)) known.set(row, shownRow(row, pattern, call, tables));
    return known.get(row) as Json;
  });
  const listed =
    keyedBy === undefined
      ? rows
      : Object.fromEntries(page.rows.map((row, index) => [`${row[keyedBy] as string}`, itemAt(rows, index)]));
  if (sample !== undefined)
    return at === undefined ? sample : withPageMarks(withValueAt(sample, at, listed), pages, page);
  const [paging, { next }] = [pagingOf(call.tool), page];
  return {
    results: rows,
    ...(paging && { has_more: next !== undefined }),
    ...(next !== undefined && { [`next_${paging?.role}`]: next }),
  };
}

/** A result that the suite gives, with the IDs of the call in place of its own. Every other digit and key stays as it is written. */
export function withIdsOf(references: Reference[], text: string, tool: WorldTool): string {
  const written = parseJson(text);
  const { record: own, result: { at, fields = {} } = {} } = tool.binding();
  if (typeof written !== "object" || written === null) return text;
  const leaves = leavesOf(written).toSorted(([a], [b]) => keysOf(a).length - keysOf(b).length);
  return groupBy(references, ({ ref }) => ref).reduce((changed, [{ ref, value }]) => {
    const { id } = tool.world.record(ref);
    const key = ref === own && at !== undefined ? nameAt(fields[id] ?? id) || id : id;
    const places = leaves.filter(([path]) => nameAt(path) === key);
    const [nearest] = places;
    if (!nearest || places.some(([, held]) => isSameId(held, value))) return changed;
    const keys = keysOf(nearest[0]).map((part) => (/^\d+$/.test(part) ? Number(part) : part));
    return applyEdits(changed, modify(changed, keys, value, {}));
  }, text);
}
