import { groupBy, type NonEmpty } from "../../../base/group-by.js";
import { itemAt } from "../../../base/item-at.js";
import { distinct, type Json } from "../../../base/json.js";
import { child, isWithin, member } from "../../../base/pointer.js";
import { isLookUp, type Embedded } from "../../../domain/world.js";
import { parametersOf } from "../../../schema/sites.js";
import { effectsOf } from "../../calls.js";
import type { WorldTool } from "../../world.js";
import { kindsAmong, outlineOf, type Outline, type Seen } from "./outline.js";
import type { IdPlaces, RowPlace } from "./places.js";

// The records that the results show: their fields, what they refer to, and what they embed.

/** One field of a row, and where it stands in that. */
export interface ObservedField {
  name: string;
  path: string;
  place: Outline;
  /** The record whose IDs or rows it holds. */
  holds?: { record: string; as: "id" | Embedded["as"] };
}

export interface ObservedRecord {
  name: string;
  id: string;
  /** The IDs that were seen. */
  ids: Json[];
  /** Those of each kind of row, where some have other fields than the rest. */
  kinds: Json[][];
  /** Each with all that was seen of it, in any tool's results. */
  fields: ObservedField[];
}

export interface RowLayout {
  ids: IdPlaces;
  places: RowPlace[];
}

function heldAt(place: Outline, { ids, places }: RowLayout): ObservedField["holds"] {
  const { is, item } = place;
  const [ofRows, ofIds] = [places.find(({ outline }) => outline === item)?.record, ids.get(item ?? place)];
  if (ofRows !== undefined) return { record: ofRows, as: is === "map" ? "map" : "list" };
  return ofIds === undefined || is === "map" ? undefined : { record: ofIds, as: item ? "ids" : "id" };
}

/** The members of an inner object are the row's own fields where the tools take them so, as with an address. */
export function fieldsAt({ outline, id, record, tool }: RowPlace, layout: RowLayout): ObservedField[] {
  const taken = new Set(tool.world.toolsOf(record).flatMap((own) => parametersOf(own).map(({ name }) => name)));
  const isOutermost = !layout.places.some(
    (other) => other.tool === tool && other.outline !== outline && isWithin(outline.path, other.outline.path),
  );
  const isGroup = ({ is, fields }: Outline): boolean =>
    isOutermost &&
    is === "object" &&
    [...fields.keys()].some((key) => taken.has(key)) &&
    ![...fields.keys()].some((key) => outline.fields.has(key));
  const members = [...outline.fields.values()].flatMap((place) =>
    isGroup(place) ? [...place.fields.values()] : [place],
  );
  return members.map((place) => ({
    name: place.name,
    path: place.path.slice(outline.path.length),
    place,
    holds: place.path === child(outline.path, id) ? undefined : heldAt(place, layout),
  }));
}

/** The ID of each row at a place. Where the rows do not show it, it is the one that they were asked for by. */
export function idOfSeen({ value, sighting }: Seen, { id }: RowPlace): Json {
  return member(value, id) ?? sighting.values[id] ?? null;
}

/** What one field looks like in all the places that show it. */
function joinedField(alike: NonEmpty<ObservedField>): ObservedField {
  const [first] = alike.toSorted(
    (a, b) => Number(b.holds !== undefined) - Number(a.holds !== undefined),
  ) as NonEmpty<ObservedField>;
  return {
    ...first,
    place: outlineOf(
      alike.flatMap(({ place }) => place.seen),
      first.path,
      first.name,
    ),
  };
}

export function recordsIn(layout: RowLayout): ObservedRecord[] {
  return groupBy(layout.places, ({ record }) => record).map((own) => {
    // What a look-up shows of a row counts before what the result of a call does.
    const places = own.toSorted((a, b) => Number(looksUp(b.tool)) - Number(looksUp(a.tool)));
    const home = itemAt(places, 0);
    const { id } = home;
    const all = places.flatMap((place) => fieldsAt(place, layout).filter(({ name }) => name !== place.id));
    const shownByLookUp = new Set(
      places.filter(({ tool }) => looksUp(tool)).flatMap((place) => fieldsAt(place, layout).map(({ name }) => name)),
    );
    const lasting = all.filter(({ name }) => name !== id && (shownByLookUp.size === 0 || shownByLookUp.has(name)));
    return {
      name: own[0].record,
      id,
      ids: distinct(places.flatMap((place) => place.outline.seen.map((seen) => idOfSeen(seen, place)))).filter(
        (value) => value !== null,
      ),
      kinds: kindsAmong(home.outline.seen).map((kind) => distinct(kind.map((seen) => idOfSeen(seen, home)))),
      fields: groupBy(lasting, ({ name }) => name).map(joinedField),
    };
  });
}

export const looksUp = (tool: WorldTool): boolean => effectsOf(tool).every(isLookUp);
