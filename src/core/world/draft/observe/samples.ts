import { itemAt } from "../../../base/item-at.js";
import { withoutUndefined, type Json } from "../../../base/json.js";
import { squash } from "../../../base/names.js";
import { keysOf, leavesOf, member, withValueAt } from "../../../base/pointer.js";
import type { DeclaredRecord, Row } from "../../../domain/world.js";
import { labelAmong } from "../records/naming.js";
import { isStateField } from "../records/record.js";
import type { ObservedField, ObservedRecord } from "./records.js";
import type { StandIns } from "./stand-ins.js";

// Sample rows for the observed records. They have the shape of the logged rows, and fit each other.

/** A record whose rows stand within another's has more, so that each of those gets two. */
const samplesOfRecord = 3;

/** The field by which a row says that it belongs to one that embeds it. It gains one where it is always found there. */
function linkOf(child: ObservedRecord, parent: ObservedRecord, all: ObservedRecord[]): string | undefined {
  const shown = child.fields.find(({ holds }) => holds?.as === "id" && holds.record === parent.name)?.name;
  const embedders = all.filter(({ fields }) =>
    fields.some(({ holds }) => holds?.record === child.name && holds.as !== "id"),
  );
  return shown ?? (embedders.length === 1 ? (parent.id === "id" ? `${parent.name}_id` : parent.id) : undefined);
}

/** The fields by which people would name a row. With no name of its own, a row within another goes by its kind. */
function labelOf({ fields }: ObservedRecord, isEmbedded: boolean, standIns: StandIns): string[] {
  const texts = fields.filter(({ place, holds }) => !holds && typeof place.seen[0]?.value === "string");
  const byName = labelAmong(texts.map((field) => field.name));
  const kinds = texts.filter(
    ({ place, name: own }) => !isStateField(own) && (standIns.closedSet(place)?.length ?? 0) > 1,
  );
  return byName.length > 0 || !isEmbedded ? byName : kinds.slice(0, 1).map((field) => field.name);
}

const kindOf = ({ kinds }: ObservedRecord, index: number): Json[] => itemAt(kinds, index % kinds.length);

/** Whether the rows of one kind have a field. A row that was shown without its ID may be of any kind. */
function isOfKind({ place }: ObservedField, { id, kinds }: ObservedRecord, kind: Json[]): boolean {
  const owners = place.seen.map(({ holder }) => member(holder, id));
  return kinds.length < 2 || owners.some((owner) => owner === undefined || kind.includes(owner));
}

export function declaredRecordsOf(observed: ObservedRecord[], standIns: StandIns): Record<string, DeclaredRecord> {
  const byName = new Map(observed.map((record) => [record.name, record]));
  const heldBy = ({ holds }: ObservedField): ObservedRecord | undefined => byName.get(holds?.record ?? "");
  const embeddersOf = (record: ObservedRecord): ObservedRecord[] =>
    observed.filter(({ fields }) => fields.some((field) => heldBy(field) === record && field.holds?.as !== "id"));
  const countOf = (record: ObservedRecord): number => samplesOfRecord * (embeddersOf(record).length > 0 ? 2 : 1);
  const idOf = (record: ObservedRecord, index: number): Json =>
    standIns.id(
      record.kinds.length > 1 ? kindOf(record, index % countOf(record)) : record.ids,
      index % countOf(record),
    );

  /** An ID within a field, such as the card in a history of payments, is that of a sample. */
  function withIdsOfSamples(value: Json, index: number): Json {
    return leavesOf(value).reduce((sofar, [path]) => {
      const key = squash(keysOf(path).findLast((own) => !/^\d+$/.test(own)) ?? "").replace(/s$/, "");
      const other = observed.find(({ name }) => key === squash(`${name} id`));
      return other ? withValueAt(sofar, path, idOf(other, index)) : sofar;
    }, value);
  }

  function declared(record: ObservedRecord): DeclaredRecord {
    const { name, id, fields } = record;
    const links = embeddersOf(record).flatMap((parent) => {
      const link = linkOf(record, parent, observed);
      return link === undefined || link === id ? [] : [[link, parent] as const];
    });
    const ofParent = (index: number): number => Math.floor((index * samplesOfRecord) / countOf(record));
    const holdsIds = (field: ObservedField): boolean => {
      const other = heldBy(field);
      return other !== undefined && (field.holds?.as === "id" || linkOf(other, record, observed) === undefined);
    };
    function valueOf(field: ObservedField, index: number): Json | undefined {
      const other = heldBy(field);
      if (!isOfKind(field, record, kindOf(record, index))) return undefined;
      if (!other) return withIdsOfSamples(standIns.value(field.place, name.replaceAll("_", " "), index), index);
      if (field.holds?.as === "id") return idOf(other, ofParent(index));
      return holdsIds(field) ? [idOf(other, index), idOf(other, index + 1)] : undefined;
    }
    const rows = Array.from({ length: countOf(record) }, (_, index) => ({
      [id]: idOf(record, index),
      ...Object.fromEntries(links.map(([link, parent]) => [link, idOf(parent, ofParent(index))])),
      ...(withoutUndefined(Object.fromEntries(fields.map((field) => [field.name, valueOf(field, index)]))) as Row),
    }));
    const refs = [
      ...links.map(([link, parent]) => [link, parent.name]),
      ...fields.filter(holdsIds).map((field) => [field.name, field.holds?.record]),
    ];
    const embeds = fields.flatMap((field) =>
      heldBy(field) && field.holds && field.holds.as !== "id"
        ? [[field.name, { record: field.holds.record, as: field.holds.as }] as const]
        : [],
    );
    const label = labelOf(record, embeddersOf(record).length > 0, standIns);
    return withoutUndefined({
      id,
      label,
      refs: refs.length > 0 ? (Object.fromEntries(refs) as Record<string, string>) : undefined,
      embeds: embeds.length > 0 ? Object.fromEntries(embeds) : undefined,
      rows,
    });
  }
  return Object.fromEntries(observed.map((record) => [record.name, declared(record)]));
}
