import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import { anyIndex, child, isWithin, leavesOf, nameAt, withValueAt } from "../../../base/pointer.js";
import type { PageMark, ResultShape } from "../../../domain/world.js";
import { outputSchemaOf } from "../../../schema/output-schema.js";
import { isContainer, mainType } from "../../../schema/shapes.js";
import { isProperty, sitesOf } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import type { WorldTool } from "../../world.js";
import type { Draft } from "../draft.js";
import { nounsIn } from "../links/subject.js";
import { pageMarkOf } from "../paging.js";
import type { RecordsDraft } from "./records.js";
import { sampleResultOf } from "./sample-result.js";

// Where a row stands in a tool's results, by a sample of them.

/** Every list and object of a value, the shallow ones first. */
function containersOf(value: Json): [path: string, container: Json[] | JsonObject][] {
  const found: [string, Json[] | JsonObject][] = typeof value === "object" && value !== null ? [["", value]] : [];
  for (const [path, container] of found)
    for (const [key, inner] of Object.entries(container))
      if (typeof inner === "object" && inner !== null) found.push([child(path, key), inner]);
  return found;
}

/** The field that holds this ID: `order_id`, `orderId` or a bare `id`. The fullest name wins. */
function idKeyIn(row: JsonObject, idName: string): string | undefined {
  const wanted = `_${nounsIn(idName).join("_")}`;
  const isThatId = (key: string): boolean => {
    const own = `_${nounsIn(key).join("_")}`;
    return (
      typeof row[key] !== "object" &&
      (wanted.endsWith(own) || (own.endsWith(wanted) && (idName !== "id" || key === "id")))
    );
  };
  return Object.keys(row)
    .filter(isThatId)
    .sort((a, b) => b.length - a.length)[0];
}

/** Such an object holds the row's own fields, and no other row. */
const groupsFields = /^(properties|attributes|fields|data|profile|details|contact)$/;

function fieldsIn(row: JsonObject, id: string, idName: string): Record<string, string> {
  const idKey = idKeyIn(row, idName) ?? idKeyIn(row, id);
  const paths = Object.entries(row).flatMap(([key, group]) =>
    groupsFields.test(key) && isObject(group)
      ? Object.keys(group).map((own) => child(child("", key), own))
      : [child("", key)],
  );
  return Object.fromEntries(
    paths.map((path) => [idKey !== undefined && path === child("", idKey) ? id : nameAt(path), path]),
  );
}

/** The fields outside the rows in which a result speaks of further pages. A made-up one leaves the optional ones out. */
function pagesIn(sample: Json, tool: Tool): Record<string, PageMark> {
  const declared = sitesOf(outputSchemaOf(tool) ?? { at: "" })
    .filter((site) => isProperty(site) && !isContainer(site.shape))
    .map(({ path, shape }) => ({ path, isSwitch: mainType(shape) === "boolean" }));
  const given = leavesOf(sample).map(([path, value]) => ({ path, isSwitch: typeof value === "boolean" }));
  const marks = [...given, ...declared].flatMap(({ path, isSwitch }) => {
    const mark = anyIndex(path) === path ? pageMarkOf(nameAt(path), isSwitch) : undefined;
    return mark ? [[path, mark] as const] : [];
  });
  return Object.fromEntries(marks);
}

function shapeOfList(sample: Json, id: string, idName: string, tool: Tool): ResultShape {
  const lists = containersOf(sample).filter(
    (entry): entry is [string, JsonObject[]] =>
      Array.isArray(entry[1]) && entry[1].length > 0 && entry[1].every(isObject),
  );
  const [at, rows] = lists.find(([, own]) => own.some((row) => idKeyIn(row, idName))) ?? lists[0] ?? [];
  const pattern = rows?.toSorted((a, b) => leavesOf(b).length - leavesOf(a).length)[0];
  if (at === undefined || !pattern) return { sample };
  // Its other lists knew other rows.
  const others = lists.filter(([path]) => !isWithin(path, at) && !isWithin(at, path) && anyIndex(path) === path);
  const bare = others.reduce((result, [path]) => withValueAt(result, path, []), withValueAt(sample, at, [pattern]));
  return { sample: bare, at, fields: fieldsIn(pattern, id, idName), pages: pagesIn(sample, tool) };
}

function shapeOfRow(sample: Json, id: string, idName: string): ResultShape {
  const objects = containersOf(sample).filter((entry): entry is [string, JsonObject] => isObject(entry[1]));
  const [at, row] =
    objects.find(([, own]) => idKeyIn(own, idName)) ??
    objects.find(([, own]) => Object.keys(own).length === 0) ??
    objects[0] ??
    [];
  return at === undefined || !row ? { sample } : { sample, at, fields: fieldsIn(row, id, idName) };
}

/** There is none where neither the suite's `results` nor an `outputSchema` gives the results a shape. */
export function resultShapeOf(tool: WorldTool, records: RecordsDraft, draft: Draft): ResultShape | undefined {
  const sample = draft.writtenResultOf(tool) ?? sampleResultOf(tool, draft);
  const record = records.recordOf(tool);
  if (sample === undefined || typeof record !== "string") return sample === undefined ? undefined : { sample };
  const id = records.idFieldOf(record);
  const idName = id === "id" ? `${record}_id` : id;
  return tool.facts.effect === "list" ? shapeOfList(sample, id, idName, tool) : shapeOfRow(sample, id, idName);
}
