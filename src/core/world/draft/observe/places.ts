import { distinct } from "../../../base/json.js";
import { squash } from "../../../base/names.js";
import { nameAt } from "../../../base/pointer.js";
import { isLookUp, type DeclaredRecord } from "../../../domain/world.js";
import { isContainer } from "../../../schema/shapes.js";
import { parametersOf } from "../../../schema/sites.js";
import { effectsOf } from "../../calls.js";
import type { World, WorldTool } from "../../world.js";
import type { Flow } from "./flows.js";
import { partsOfOutline, type Outline } from "./outline.js";

// Where the rows of each record stand in the results.

/** Objects in one tool's results that are rows of a record. */
export interface RowPlace {
  tool: WorldTool;
  record: string;
  outline: Outline;
  /** The key of their ID. */
  id: string;
}

/** By the plain places in results, the record whose IDs stand there. */
export type IdPlaces = Map<Outline, string>;

export const refAt = (tool: WorldTool, path: string): string | undefined => tool.binding().parameters[path]?.ref;

/** The required parameters of a tool that take one ID of a record. */
export function idPathsOf(tool: WorldTool, record: string): string[] {
  return parametersOf(tool)
    .filter(({ path, required, shape }) => required && !isContainer(shape) && refAt(tool, path) === record)
    .map(({ path }) => path);
}

/** A tool that takes an order and some of its items acts on the order, whatever its name says. */
export function recordActedOn(tool: WorldTool, records: Record<string, DeclaredRecord>): string | undefined {
  const { record: named } = tool.binding();
  if (typeof named !== "string") return undefined;
  const holdsThem = ([name, { embeds = {} }]: [string, DeclaredRecord]): boolean =>
    idPathsOf(tool, name).length > 0 && Object.values(embeds).some(({ record }) => record === named);
  const isOwn = tool.facts.effect === "create" || effectsOf(tool).every(isLookUp) || idPathsOf(tool, named).length > 0;
  return (isOwn ? undefined : Object.entries(records).find(holdsThem)?.[0]) ?? named;
}

/** A place holds a record's IDs where its values flow into a parameter for those, or where it has that parameter's name. */
export function idPlacesOf(outlines: Map<WorldTool, Outline>, flows: Flow[], world: World): IdPlaces {
  const places: IdPlaces = new Map();
  const recordNamed = new Map(world.recordNames().map((name) => [squash(world.record(name).id), name]));
  for (const { tool, path, place } of flows.toSorted((a, b) => a.share - b.share)) {
    const ref = refAt(tool, path);
    if (ref !== undefined && !world.record(ref).isNamed) places.set(place, ref);
  }
  for (const [tool, outline] of outlines) {
    const { record: own } = tool.binding();
    const parts = partsOfOutline(outline).filter(({ is }) => is === "plain");
    const [bareId] = parts.filter(
      ({ name, path }) => name === "id" && (tool.facts.effect === "list" || !path.includes("*")),
    );
    if (bareId && typeof own === "string" && !places.has(bareId) && !parts.some((part) => places.get(part) === own))
      places.set(bareId, own);
    for (const part of parts) {
      const named = squash(part.name) === "id" ? undefined : recordNamed.get(squash(part.name));
      if (named !== undefined && !world.record(named).isNamed) places.set(part, named);
    }
  }
  return places;
}

/** Of the IDs in an object, its own is the one that settles its other fields. An order has its customer's ID too. */
function ownIdOf(outline: Outline, ids: IdPlaces, isNested: boolean): [key: string, record: string] | undefined {
  const objects = distinct(outline.seen.map(({ value }) => value));
  const candidates = [...outline.fields].flatMap(([key, place]) => {
    const record = ids.get(place);
    return record === undefined ? [] : [{ key, record, count: distinct(place.seen.map(({ value }) => value)).length }];
  });
  const [own] = candidates.sort((a, b) => b.count - a.count || Number(b.key === "id") - Number(a.key === "id"));
  // Where one ID stands with many different values, those are no row of it.
  return own && (!isNested || own.count >= 0.8 * objects.length) ? [own.key, own.record] : undefined;
}

function rowPlacesIn(tool: WorldTool, outline: Outline, ids: IdPlaces, outer?: string): RowPlace[] {
  const { record: ofTool } = tool.binding();
  const ofRecord = [...outline.fields].find(([, place]) => ids.get(place) === ofTool)?.[0];
  const [id, record] =
    (outer === undefined && ofRecord !== undefined
      ? [ofRecord, ofTool as string]
      : outline.is === "object" && ownIdOf(outline, ids, outer !== undefined)) || [];
  const own = id !== undefined && record !== undefined && record !== outer ? [{ tool, record, outline, id }] : [];
  const inner = [...outline.fields.values(), ...(outline.item ? [outline.item] : [])];
  return [...own, ...inner.flatMap((part) => rowPlacesIn(tool, part, ids, own[0]?.record ?? outer))];
}

/** A look-up by ID may well leave the ID out of its answer. */
function rowWithoutId(tool: WorldTool, outline: Outline, found: RowPlace[]): RowPlace[] {
  const { record, parameters } = tool.binding();
  const [path] = Object.entries(parameters).find(([, { ref, field }]) => ref === record && field === undefined) ?? [];
  const isKnown = found.some((place) => place.record === record);
  const isRow =
    tool.facts.effect === "read" && outline.is === "object" && !found.some((place) => place.outline === outline);
  return typeof record === "string" && path !== undefined && isRow && !isKnown
    ? [{ tool, record, outline, id: nameAt(path) }]
    : [];
}

/** A line of a history may name a card, and is none: it has nothing else of what the cards have where they are at home. */
function isMereMention(place: RowPlace, all: RowPlace[]): boolean {
  const isAtHome = ({ id, outline }: RowPlace): boolean => id === "id" || !outline.path.includes("*");
  const homes = all.filter((other) => other.record === place.record && isAtHome(other));
  const isShared = (key: string): boolean => key !== place.id && homes.some(({ outline }) => outline.fields.has(key));
  return homes.length > 0 && !isAtHome(place) && ![...place.outline.fields.keys()].some(isShared);
}

export function rowPlacesOf(outlines: Map<WorldTool, Outline>, ids: IdPlaces): RowPlace[] {
  const all = [...outlines].flatMap(([tool, outline]) => {
    const withoutId = rowWithoutId(
      tool,
      outline,
      rowPlacesIn(tool, outline, ids).filter((place) => !place.outline.path.includes("*")),
    );
    const inner = [...outline.fields.values()];
    const [own] = withoutId;
    return own
      ? [own, ...inner.flatMap((part) => rowPlacesIn(tool, part, ids, own.record))]
      : rowPlacesIn(tool, outline, ids);
  });
  return all.filter((place) => !isMereMention(place, all));
}
