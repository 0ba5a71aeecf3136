import { groupBy } from "../../base/group-by.js";
import type { Json, JsonObject } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { Row, Table } from "../../domain/task.js";
import { isPerson } from "../../world/draft/meaning.js";
import { asksForLargerPage, firstPageNumber, pageAskedFor, pagingOf, secondPageValue, type Paging } from "../../world/draft/paging.js";
import type { LookUp } from "./facts.js";
import { recordIn, rowsIn, withPage, type Page } from "./pages.js";
import { aboutPerson, emailOf, fieldPathIn, idKeyIn, inTypeOf, withFields } from "./records.js";

// What look-ups return of a task's rows. A search is as lenient as can be: whatever its query, it finds all the twins.

/** A table, with the one that its rows belong to. */
export interface Placed {
  table: Table;
  parents?: Table;
}

export function notFound({ noun }: Table): Json {
  return { error: `There is no such ${noun}.` };
}

export function rowWithId({ rows }: Table, id: Json | undefined): Row | undefined {
  return rows.find((row) => `${row.id}` === `${id}`);
}

/** The rows whose IDs a call holds. A page's size or offset may be such a number by chance. */
function rowsNamedIn(values: JsonObject, table: Table): Row[] {
  const ids = leavesOf(values).filter(([path]) => !/page|limit|offset|skip|max|count|first/i.test(nameAt(path)));
  return ids.flatMap(([, value]) => rowWithId(table, value) ?? []);
}

function textsIn(values: JsonObject): string[] {
  return leavesOf(values).flatMap(([, value]) => (typeof value === "string" ? [squash(value)] : []));
}

/** Those of the user's words for the record that a call holds. */
export function soughtIn(values: JsonObject, { sought }: Table): string[] {
  const texts = textsIn(values);
  return Object.values(sought).filter((words) => texts.some((text) => text.includes(squash(words))));
}

/** The value that a call gives for an ID, wherever in its arguments that stands. */
function idGiven(values: JsonObject, { idName }: Table): Json | undefined {
  const byName = Object.fromEntries(leavesOf(values).map(([path, value]) => [nameAt(path), value]));
  const key = idKeyIn(byName, idName);
  return key === undefined ? undefined : byName[key];
}

/** A parameter with the name of a field is a filter, and a careful model may trust it. */
function passesFilters({ fields }: Row, values: JsonObject, { sought }: Table): boolean {
  return leavesOf(values).every(([path, filter]) => {
    const field = Object.keys(sought).find((name) => squash(name) === squash(nameAt(path)));
    return field === undefined || typeof filter !== "string" || squash(`${fields[field]}`).includes(squash(filter));
  });
}

function recordOf(row: Row, pattern: JsonObject, { table, parents }: Placed, open: boolean): JsonObject {
  const idKey = idKeyIn(pattern, table.idName) ?? table.idName;
  const parentPath = parents && fieldPathIn(pattern, parents.idName);
  const parentId =
    row.parent === undefined ? undefined : inTypeOf(parentPath && valueAt(pattern, parentPath), row.parent);
  const ids = {
    [idKey]: inTypeOf(pattern[idKey], row.id),
    ...(parents && parentId !== undefined && { [parents.idName]: parentId }),
  };
  const agreed = row.person ? aboutPerson(pattern, row.person, isPerson(table.noun)) : pattern;
  return withFields(agreed, { ...ids, ...row.fields }, open);
}

/** A larger page, or a query with all that the user said, is as fair a way to the row as the next page. */
function inPages(rows: Row[], paging: Paging, values: JsonObject, table: Table): Row[][] {
  const { firstPage = Infinity } = table;
  const isPinpointed = soughtIn(values, table).length === Object.keys(table.sought).length;
  const getsAll = pageAskedFor(paging, values) === 0 && (isPinpointed || asksForLargerPage(paging, values, firstPage));
  return getsAll ? [rows] : groupBy(rows, (row) => `${table.rows.indexOf(row) < firstPage}`);
}

function pageOf(rows: Row[], { tool, values }: LookUp, table: Table): Omit<Page, "rows"> & { rows: Row[] } {
  const paging = pagingOf(tool);
  if (!paging) return { rows, total: rows.length, number: 1, pages: 1 };
  const pages = inPages(rows, paging, values, table);
  const index = pageAskedFor(paging, values);
  const own = pages[index] ?? [];
  const next = index + 1 < pages.length ? secondPageValue(paging, own.length) : undefined;
  return { rows: own, total: rows.length, number: firstPageNumber(paging) + index, pages: pages.length, next };
}

function plainPage({ rows, next }: Page, { tool }: LookUp): Json {
  const paging = pagingOf(tool);
  const more = paging && {
    has_more: next !== undefined,
    ...(next !== undefined && { [`next_${paging.style}`]: next }),
  };
  return { results: rows, ...more };
}

/** `shaped` is what the tool would return otherwise, where the suite or its `outputSchema` gives that a shape. */
export function listedRows(lookUp: LookUp, placed: Placed, shaped: Json | undefined): Json {
  const { table, parents } = placed;
  const parentId = parents && idGiven(lookUp.values, parents);
  const parent = parents && rowsNamedIn(lookUp.values, parents)[0];
  if (parents && parentId && !parent) return notFound(parents);

  const named = rowsNamedIn(lookUp.values, table);
  const found = (named.length > 0 ? named : table.rows).filter(
    (row) => (!parent || row.parent === parent.id) && passesFilters(row, lookUp.values, table),
  );
  const { rows, ...marks } = pageOf(found, lookUp, table);
  const list = shaped === undefined ? undefined : rowsIn(shaped, table.idName);
  const pattern = list?.pattern;
  const open = !pattern || !lookUp.tool.outputSchema;
  const page = { rows: rows.map((row) => recordOf(row, pattern ?? {}, placed, open)), ...marks };
  return list && shaped !== undefined ? withPage(shaped, list.path, page, lookUp.tool) : plainPage(page, lookUp);
}

/** One row, by its ID or by one of its fields. `usual` is what the tool would return otherwise. */
export function oneRow({ tool, values }: LookUp, placed: Placed, usual: Json): Json {
  const { table } = placed;
  const byId = rowsNamedIn(values, table);
  const texts = idGiven(values, table) ? [] : textsIn(values);
  const byField = table.rows.filter(({ fields, person }) =>
    textsIn({ ...fields, ...(person && { person, email: emailOf(person) }) }).some((text) => texts.includes(text)),
  );
  const [row, other] = byId.length > 0 ? byId.slice(0, 1) : byField;
  if (!row) return notFound(table);
  if (other) return { error: `More than one ${table.noun} matches.` };
  const held = recordIn(usual, (record) => idKeyIn(record, table.idName) !== undefined) ?? recordIn(usual, () => true);
  return held ? withValueAt(usual, held.path, recordOf(row, held.record, placed, !tool.outputSchema)) : usual;
}
