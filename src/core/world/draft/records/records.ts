import { increment } from "../../../base/counts.js";
import { groupBy } from "../../../base/group-by.js";
import { indexBy } from "../../../base/index-by.js";
import { distinct, type Json } from "../../../base/json.js";
import { byText, memoized } from "../../../base/memoized.js";
import { anyIndex, valueAt } from "../../../base/pointer.js";
import { asPattern } from "../../../base/text.js";
import { isAction, isLookUp, type ByValue, type Effect } from "../../../domain/world.js";
import { allowedValues } from "../../../schema/schema.js";
import { isContainer, mainType } from "../../../schema/shapes.js";
import { isAlwaysRequired, isProperty, parametersOf, sitesOf, type Site } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { effectsOf } from "../../calls.js";
import { declaredAt, idFieldsOf, isNameField, recordWithId } from "../../declared.js";
import { toolNamed, type World, type WorldTool } from "../../world.js";
import { linkFinder, producersOf, type Link } from "../links/links.js";
import { findsByName, type Listing } from "../links/listings.js";
import { endsInNoun, nounsIn, subjectOf } from "../links/subject.js";
import { isPerson } from "../meaning.js";

// Which records there are, and which tools and parameters are about each.

/** A parameter that picks a row out. */
export interface KeyParameter {
  tool: WorldTool;
  site: Site;
  record: string;
  /** The look-ups that the names and descriptions give as its source. */
  from: string[];
  /** It holds a name that users make up, such as a file's. */
  isName: boolean;
}

export interface RecordsDraft {
  names: string[];
  keysOf(tool: WorldTool): KeyParameter[];
  /** The parameters that refer to a record, in all tools. */
  keysTo(record: string): KeyParameter[];
  recordOf(tool: WorldTool): ByValue<string> | undefined;
  /** The tools whose calls, or some of them, are about a record. */
  toolsOf(record: string): WorldTool[];
  idFieldOf(record: string): string;
}

const listingKey = (tool: string, mode: Json | undefined): string => `${tool}\n${(mode as string) ?? ""}`;

function keyOfListing({ tool, chosenBy }: Listing, world: World): string {
  const { by } = toolNamed(world, tool.name).facts;
  return listingKey(tool.name, by && valueAt(chosenBy, by));
}

/** The look-up often has the fuller name: a `pullNumber` is that of a pull request. */
function nameOfLink({ noun, from: [listing] }: Link): string {
  const isShortened = listing !== undefined && listing.words.at(-1) !== noun.at(-1) && endsInNoun(listing.words, noun);
  return [...noun, ...(isShortened ? listing.words.slice(-1) : [])].join("_");
}

/** The records that IDs refer to, and the listings that are known to give each. */
function recordsOfIds(world: World): { keys: KeyParameter[]; listed: Map<string, string> } {
  const { declared } = world;
  const written = Object.entries(declared.tools ?? {}).map(([name, { parameters = {} }]) => {
    const byPath = Object.entries(parameters).flatMap(([path, { from }]) => (from ? [[path, from] as const] : []));
    return [name, Object.fromEntries(byPath)] as const;
  });
  const looks = (tool: Tool): boolean => effectsOf(tool as WorldTool).every(isLookUp);
  const links = world.tools.flatMap(linkFinder(world.tools, Object.fromEntries(written), looks));
  const uses = new Map<string, number>();
  for (const link of links) increment(uses, `${nameOfLink(link)} ${link.sort}`);
  const usesOf = (link: Link): number => Number(uses.get(`${nameOfLink(link)} ${link.sort}`));

  const keys = world.tools.flatMap((tool) => declaredKeysOf(tool, links));
  const [listed, sorts] = [new Map<string, string>(), new Map<string, string>()];
  for (const link of links.toSorted((a, b) => a.noun.length - b.noun.length || usesOf(b) - usesOf(a))) {
    const tool = link.tool as WorldTool;
    const own = link.from.filter(({ words }) => endsInNoun(words, link.noun));
    const settled = keys.find((key) => key.tool === tool && anyIndex(key.site.path) === link.path);
    const ofListing = own.map(
      (listing) => declared.tools?.[listing.tool.name]?.record ?? listed.get(keyOfListing(listing, world)),
    );
    const named = ofListing.find((name) => typeof name === "string") ?? (nameOfLink(link) || "item");
    // An issue may have a number and an ID. The two are not interchangeable, so each has rows of its own.
    const isOtherKey = (sorts.get(named) ?? link.sort) !== link.sort;
    const record = settled?.record ?? (isOtherKey ? `${named}_by_${link.sort}` : named);
    if (!sorts.has(record)) sorts.set(record, link.sort);
    for (const listing of own)
      if (!listed.has(keyOfListing(listing, world))) listed.set(keyOfListing(listing, world), record);
    if (!settled && tool.parameter(link.site.path).kind !== "own")
      keys.push({ tool, site: link.site, record, from: producersOf(link), isName: link.sort === "name" });
  }
  // A look-up such as `verify_patient` or `search` gives the record although it is named for no other.
  const known = new Set(keys.map(({ record }) => record.split("_").at(-1)));
  for (const { record, from } of keys)
    for (const name of from)
      if (!listed.has(listingKey(name, "")) && !known.has(subjectOf(name).words.at(-1)))
        listed.set(listingKey(name, ""), record);
  return { keys, listed };
}

/** The parameters that the world itself makes references: by `ref`, or by the name of a record's ID. */
function declaredKeysOf(tool: WorldTool, links: Link[]): KeyParameter[] {
  const { declared } = tool.world;
  const ofTool = declared.tools?.[tool.name] ?? {};
  if (!ofTool.parameters && Object.keys(declared.records ?? {}).length === 0) return [];
  const sites = groupBy(sitesOf(tool.schema), ({ path }) => path).map(([first]) => first);
  return sites.flatMap((site) => {
    const record = declaredAt(ofTool, site.path).ref ?? recordWithId(site.name, ofTool, declared);
    const isOfNewRow = tool.facts.effect === "create" && ofTool.record === record && !declaredAt(ofTool, site.path).ref;
    if (record === undefined || !site.holder || isContainer(site.shape) || isOfNewRow) return [];
    const link = links.find((own) => own.tool === tool && own.path === anyIndex(site.path));
    return [{ tool, site, record, from: link ? producersOf(link) : [], isName: isNameField(site.name) }];
  });
}

/** The record that a tool is named for. Tools for files and folders are named in many ways. */
function subjectRecordOf(name: string): string | undefined {
  const { words } = subjectOf(name);
  const head = words.at(-1);
  if (head === undefined) return undefined;
  return /^(file|fs)$/.test(head) || (head === "content" && words.includes("file"))
    ? "file"
    : words.slice(-2).join("_");
}

/** The required parameter by which a tool names the thing that it is about: `bucket_name`, or the `path` of a file. */
export function nameKeyOf(tool: WorldTool): { site: Site; record: string } | undefined {
  const head = subjectRecordOf(tool.name)?.split("_").at(-1);
  if (head === undefined) return undefined;
  const names = new RegExp(
    `^((${asPattern(head)} )?(name|${head === "file" ? "path" : "key"}|slug)|${asPattern(head)}(name)?)$`,
  );
  const site = parametersOf(tool).find(
    ({ name, required, shape }) =>
      required && mainType(shape) === "string" && !allowedValues(shape) && names.test(nounsIn(name).join(" ")),
  );
  return site && { site, record: head };
}

/** The keys of the records that no tool takes an ID for. */
function nameKeysOf(world: World, idKeys: KeyParameter[]): KeyParameter[] {
  const heads = new Set(idKeys.filter(({ isName }) => !isName).map(({ record }) => record.split("_").at(-1)));
  return world.tools.flatMap((tool) => {
    const found = nameKeyOf(tool);
    const takesRow = effectsOf(tool).every((effect) => /^(read|update|replace|delete|act)$/.test(effect));
    const isTaken = (): boolean => idKeys.some((key) => key.tool === tool && key.site.path === found?.site.path);
    // The `comment` of a tool that adds one is its text, and no name.
    const isProse = found && tool.parameter(found.site.path).text === "body";
    if (!found || isProse || !takesRow || heads.has(found.record) || isPerson(found.record) || isTaken()) return [];
    return [{ tool, ...found, from: [], isName: true }];
  });
}

export function draftRecords(world: World): RecordsDraft {
  const { declared } = world;
  const { keys: idKeys, listed } = recordsOfIds(world);
  const keys = [...idKeys, ...nameKeysOf(world, idKeys)];
  const [keysOfTool, keysTo] = [indexBy(keys, ({ tool }) => [tool.name]), indexBy(keys, ({ record }) => [record])];
  const keyed = distinct([...Object.keys(declared.records ?? {}), ...keys.map(({ record }) => record)]);
  const endingIn = indexBy(keyed, (name) => name.split("_").slice(-2));

  /** Of the records that a name may be about, the one that shares most of its words. */
  function namedIn(name: string): string | undefined {
    const { words } = subjectOf(name);
    const fitting = endingIn(...words.slice(-2)).filter((record) => {
      const noun = record.split("_");
      return endsInNoun(words, noun) && noun.every((word) => words.includes(word));
    });
    return fitting.sort((a, b) => b.length - a.length)[0];
  }

  function recordFor(tool: WorldTool, effect: Effect, mode?: string): string | undefined {
    const name = mode !== undefined && subjectOf(mode).words.length > 0 ? mode : tool.name;
    const own = keysOfTool(tool.name).filter(({ site }) => isAlwaysRequired(site) || mode !== undefined);
    const { words } = subjectOf(name);
    const isSubject = ({ record }: KeyParameter): boolean =>
      endsInNoun(words, record.split("_")) || record === subjectRecordOf(name);
    const ownKey = own.find(isSubject) ?? (effect === "list" ? undefined : keysOfTool(tool.name).find(isSubject));
    const ofListing = listed.get(listingKey(tool.name, mode));
    if (effect === "list")
      return (
        ofListing ?? (ownKey && subjectRecordOf(name) === "file" ? undefined : (namedIn(name) ?? subjectRecordOf(name)))
      );
    if (effect === "read")
      return (
        ownKey?.record ??
        ofListing ??
        (own.length === 0 && (findsByName(tool) || /\bid (by|from)\b/.test(nounsIn(name).join(" ")))
          ? namedIn(name)
          : undefined)
      );
    if (effect === "create") return namedIn(name) ?? nameKeyOf(tool)?.record ?? subjectRecordOf(name);
    if (effect === "delete") return ownKey?.record;
    const inName = own.find(({ record }) => nounsIn(name).includes(record.split("_").at(-1) ?? ""));
    return isAction(effect) || effect === "unknown" ? (ownKey ?? inName ?? own[0])?.record : undefined;
  }

  const recordOf = memoized((tool: WorldTool): ByValue<string> | undefined => {
    const [{ effect }, ofTool] = [tool.facts, declared.tools?.[tool.name]];
    if (ofTool?.record !== undefined) return ofTool.record;
    if (typeof effect === "string") return recordFor(tool, effect);
    const byMode = Object.entries(effect).map(([mode, own]) => [mode, recordFor(tool, own, mode)] as const);
    return Object.fromEntries(byMode.filter((entry): entry is [string, string] => entry[1] !== undefined));
  });
  const recordsOf = (tool: WorldTool): string[] => {
    const record = recordOf(tool) ?? {};
    return typeof record === "string" ? [record] : Object.values(record);
  };
  const toolsOf = indexBy(world.tools, recordsOf);

  function idFieldOf(record: string): string {
    const stated = idFieldsOf(declared.records?.[record] ?? {}).at(-1);
    const isPlain = ({ site, isName }: KeyParameter): boolean =>
      isProperty(site) && (isName || nounsIn(site.name)[0] === record.split("_")[0]);
    // Each item of `entityNames` is the `name` of an entity.
    const ofNames = keysTo(record).flatMap(({ site, isName }) => (isName ? nounsIn(site.name).slice(-1) : []));
    const ofNew = keysTo(record).length > 0 ? [] : toolsOf(record).flatMap((tool) => nameKeyOf(tool)?.site.name ?? []);
    return (
      stated ??
      keysTo(record).find(isPlain)?.site.name ??
      ofNames.find(isNameField) ??
      ofNew[0] ??
      (keysTo(record).length > 0 ? `${record}_id` : "id")
    );
  }

  const names = distinct([...keyed, ...world.tools.flatMap(recordsOf)]);
  return { names, keysOf: (tool) => keysOfTool(tool.name), keysTo, recordOf, toolsOf, idFieldOf: byText(idFieldOf) };
}
