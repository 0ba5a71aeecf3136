import { withoutUndefined, type Json } from "../../../base/json.js";
import { wordsOf } from "../../../base/names.js";
import { child, isWithin, parentOf, valueAt, withValueAt } from "../../../base/pointer.js";
import type { DeclaredRecord, DeclaredTool, PageMark } from "../../../domain/world.js";
import type { WorldTool } from "../../world.js";
import { pageMarkOf } from "../paging.js";
import { partsOfOutline, type Outline } from "./outline.js";
import { recordActedOn, type RowPlace } from "./places.js";
import { fieldsAt, looksUp, type RowLayout } from "./records.js";
import type { StandIns } from "./stand-ins.js";

// The shape of each tool's results, with its envelope and its paging.

export interface Observed extends RowLayout {
  records: Record<string, DeclaredRecord>;
  standIns: StandIns;
}

/** The sample shows the record's first row, which was made from all that the log has of such rows. */
function withFirstRow(sample: Json, place: RowPlace, observed: Observed): Json {
  const { rows: [row = {}] = [] } = observed.records[place.record] ?? {};
  return fieldsAt(place, observed)
    .filter(({ name, holds }) => !holds && Object.hasOwn(row, name))
    .reduce((sofar, { name, path }) => withValueAt(sofar, path, row[name] ?? null), sample);
}

/** A result like those at a place. A list of rows holds one, as the pattern for all. */
function sampleOf(place: Outline, noun: string, observed: Observed): Json {
  const { is, fields, item } = place;
  const { ids, places, records, standIns } = observed;
  const firstIdOf = (record: string | undefined): Json | undefined => {
    const { id, rows: [row] = [] } = records[record ?? ""] ?? {};
    return row?.[`${id as string}`];
  };
  const ofRows = places.find(({ outline }) => outline === place);
  if (is === "plain") return firstIdOf(ids.get(place)) ?? standIns.value(place, noun, 0);
  if (is === "object") {
    const own = ofRows?.record.replaceAll("_", " ") ?? noun;
    const sample = Object.fromEntries([...fields].map(([key, inner]) => [key, sampleOf(inner, own, observed)]));
    return ofRows ? withFirstRow(sample, ofRows, observed) : sample;
  }
  if (!item || item.seen.length === 0) return is === "list" ? [] : {};
  const key = firstIdOf(places.find(({ outline }) => outline === item)?.record);
  if (is === "list") return [sampleOf(item, noun, observed)];
  return key === undefined ? standIns.value(place, noun, 0) : { [`${key as string}`]: sampleOf(item, noun, observed) };
}

function pageMarksIn(outline: Outline, rows: string): Record<string, PageMark> {
  const marks = partsOfOutline(outline)
    .filter(({ is, path }) => is === "plain" && !path.includes("*") && !isWithin(path, rows))
    .map(({ name, path, seen }) => [path, pageMarkOf(name, typeof seen[0]?.value === "boolean")] as const);
  return Object.fromEntries(marks.filter((entry): entry is [string, PageMark] => entry[1] !== undefined));
}

type ResultFacts = Pick<DeclaredTool, "effect" | "record" | "returns" | "result">;

/** A result that is an ID and no more, or an object from each row's name to its ID. */
function resultOfIds(tool: WorldTool, outline: Outline, { ids, records }: Observed): ResultFacts | undefined {
  const record = ids.get(outline.is === "map" ? (outline.item ?? outline) : outline);
  const { id, label: [keyedBy] = [] } = records[record ?? ""] ?? {};
  if (typeof id !== "string" || !looksUp(tool)) return undefined;
  if (outline.is === "plain") return { effect: "read", record, returns: id };
  return keyedBy === undefined
    ? undefined
    : { effect: "list", record, returns: id, result: { sample: {}, at: "", keyedBy } };
}

export function resultFactsOf(tool: WorldTool, outline: Outline, observed: Observed): ResultFacts {
  const ofIds = resultOfIds(tool, outline, observed);
  if (ofIds) return ofIds;
  const sample = sampleOf(outline, wordsOf(tool.name).slice(1).join(" "), observed);
  const guessed = recordActedOn(tool, observed.records);
  const own = observed.places
    .filter((place) => place.tool === tool)
    .sort((a, b) => a.outline.path.length - b.outline.path.length);
  const [place] = own.filter(({ record }, index) => record === guessed || (index === 0 && looksUp(tool)));
  const path = place?.outline.path ?? "";
  const isList = path.endsWith("/*");
  const at = isList ? parentOf(path) : path;
  // One tool with several jobs has several shapes, and the result of a call that acts may list other rows.
  if (typeof tool.facts.effect !== "string") return {};
  if (!place || at.includes("*") || (isList && !looksUp(tool))) return sample === "" ? {} : { result: { sample } };

  const { id, rows: [row = {}] = [], embeds = {} } = observed.records[place.record] ?? {};
  const fields = fieldsAt(place, observed)
    .map(({ name, path: within }) => [name === place.id ? `${id as string}` : name, within] as const)
    .filter(
      ([name]) =>
        Object.hasOwn(row, name) ||
        Object.hasOwn(embeds, name) ||
        Object.hasOwn(tool.binding().parameters, child("", name)),
    );
  const pages = isList ? pageMarksIn(outline, at) : {};
  const isKeyed = isList && !Array.isArray(valueAt(sample, at));
  return withoutUndefined({
    effect: looksUp(tool) ? (isList ? ("list" as const) : ("read" as const)) : undefined,
    record: place.record,
    result: withoutUndefined({
      sample,
      at,
      fields: Object.fromEntries(fields),
      pages: Object.keys(pages).length > 0 ? pages : undefined,
      keyedBy: isKeyed ? `${id as string}` : undefined,
    }),
  });
}
