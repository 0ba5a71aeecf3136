import { groupBy } from "../../../base/group-by.js";
import { indexBy } from "../../../base/index-by.js";
import { distinct, withoutUndefined, type Json } from "../../../base/json.js";
import { anyIndex, member, valueAt, valuesMatching } from "../../../base/pointer.js";
import { standsIn } from "../../../base/stands-in.js";
import type { DeclaredParameter, DeclaredRecord, DeclaredTool } from "../../../domain/world.js";
import { allowedValues } from "../../../schema/schema.js";
import { isContainer } from "../../../schema/shapes.js";
import { sitesOf, type Site } from "../../../schema/sites.js";
import { fits } from "../../../schema/validate/fits.js";
import type { WorldTool } from "../../world.js";
import { pageMarkOf } from "../paging.js";
import { stateFieldAmong } from "../records/record.js";
import type { Flow } from "./flows.js";
import { outlineOf } from "./outline.js";
import { idPathsOf, recordActedOn, refAt } from "./places.js";
import { idOfSeen, looksUp, type RowLayout } from "./records.js";
import type { Observed } from "./results.js";
import type { Sighting } from "./sightings.js";

// What the calls of a log show of a tool: where its values come from, and what it does to a row.

/** A row as a call's result shows it, and as it was last shown before. */
interface Change {
  sighting: Sighting;
  before?: Json;
  after?: Json;
}

function changesBy(tool: WorldTool, calls: Sighting[], record: string, { places }: RowLayout): Change[] {
  const shown = places
    .filter((place) => place.record === record)
    .flatMap((place) => place.outline.seen.map((seen) => ({ ...seen, id: idOfSeen(seen, place) })));
  const shownIn = indexBy(shown, ({ sighting, id }) => [`${sighting.conversation} ${id as string}`]);
  const [idPath] = idPathsOf(tool, record);
  if (idPath === undefined) return [];
  return calls.map((sighting) => {
    const ofRow = shownIn(`${sighting.conversation} ${valueAt(sighting.values, idPath) as string}`).toSorted(
      (a, b) => a.sighting.order - b.sighting.order,
    );
    return {
      sighting,
      before: ofRow.findLast((seen) => seen.sighting.order < sighting.order)?.value,
      after: ofRow.find((seen) => seen.sighting === sighting)?.value,
    };
  });
}

/** The state that every row had when the call succeeded, and the one that the call left it in. */
function statesOf(changes: Change[], field: string | undefined): Pick<DeclaredTool, "expects" | "sets"> {
  const onlyOne = (side: "before" | "after"): Json | undefined => {
    const [value, other] = distinct(changes.flatMap((change) => member(change[side], field ?? "") ?? []));
    // A state is the backend's own word, and a short one.
    return other === undefined && typeof value === "string" && /^[\p{L} _()-]{1,40}$/u.test(value) ? value : undefined;
  };
  const [before, after] = [onlyOne("before"), onlyOne("after")];
  if (field === undefined || before === undefined) return {};
  return { expects: { [field]: before }, ...(after !== undefined && after !== before && { sets: { [field]: after } }) };
}

/** The field of the call's own row in which each of a parameter's IDs stood. */
function holderOf(path: string, ref: string, changes: Change[], { refs = {} }: DeclaredRecord): string | undefined {
  const known = changes.filter(({ before }) => before !== undefined);
  const heldAll = (field: string): boolean =>
    known.every(({ sighting, before }) => {
      const held = member(before, field);
      return (
        Array.isArray(held) &&
        valuesMatching(sighting.values, path).every(([, id]) => standsIn(id, JSON.stringify(held)))
      );
    });
  return known.length > 0 ? Object.keys(refs).find((field) => refs[field] === ref && heldAll(field)) : undefined;
}

function parameterFactsOf(
  tool: WorldTool,
  site: Site,
  calls: Sighting[],
  flows: Flow[],
  { ids, records, standIns }: Observed,
): DeclaredParameter {
  const path = anyIndex(site.path);
  const inflows = flows.filter((flow) => flow.tool === tool && flow.path === path);
  const ref =
    refAt(tool, path) ??
    (tool.parameter(path).kind === "id" ? inflows.map(({ place }) => ids.get(place)).find(Boolean) : undefined);
  if (ref !== undefined) {
    const from = distinct(
      inflows
        .filter(({ source, place }) => looksUp(source) && idPathsOf(source, ref).length === 0 && ids.get(place) === ref)
        .map(({ source }) => source.name),
    );
    return Object.hasOwn(records, ref) ? { ref, ...(from.length > 0 && { from }) } : {};
  }
  const isCursor = ({ source, place }: Flow): boolean =>
    source === tool && !place.path.includes("*") && pageMarkOf(place.name, false) === "next";
  if (inflows.some(isCursor) && !tool.parameter(path).role) return { role: "cursor" };
  const seen = calls.flatMap((sighting) =>
    valuesMatching(sighting.values, path).map(([, value]) => ({ value, sighting, holder: sighting.values })),
  );
  if (allowedValues(site.shape) || tool.parameter(path).role || seen.length === 0) return {};
  const inRange = seen.every(({ value }) => typeof value === "number")
    ? [0, 1, 2].map((index) => standIns.value(outlineOf(seen, path, site.name), "", index))
    : [];
  const values = distinct(standIns.closedSet({ name: site.name, seen }) ?? inRange).filter((value) =>
    fits(site.shape, value),
  );
  return values.length > 0 ? { values } : {};
}

const changesRows = ({ facts }: WorldTool): boolean => ["update", "replace", "delete"].includes(facts.effect as string);

export function callFactsOf(tool: WorldTool, calls: Sighting[], flows: Flow[], observed: Observed): DeclaredTool {
  const name = recordActedOn(tool, observed.records);
  const record =
    name !== undefined && !looksUp(tool) && tool.facts.effect !== "create" ? observed.records[name] : undefined;
  const changes = record ? changesBy(tool, calls, name as string, observed) : [];
  const sites = groupBy(
    sitesOf(tool.schema).filter((site) => site.holder && !isContainer(site.shape)),
    ({ path }) => anyIndex(path),
  );
  const parameters = sites.map(([site]) => {
    const [path, facts] = [anyIndex(site.path), parameterFactsOf(tool, site, calls, flows, observed)];
    const within = record && facts.ref ? holderOf(path, facts.ref, changes, record) : undefined;
    return [path, withoutUndefined({ ...facts, within })] as const;
  });
  const told = parameters.filter(([, facts]) => Object.keys(facts).length > 0);
  const states = statesOf(changes, stateFieldAmong(Object.keys(record?.rows?.[0] ?? {})));
  return {
    ...(states.sets && typeof tool.facts.effect !== "object" && !changesRows(tool) && { effect: "update" }),
    ...states,
    ...(told.length > 0 && { parameters: Object.fromEntries(told) }),
  };
}
