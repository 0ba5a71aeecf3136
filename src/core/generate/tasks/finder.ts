import { groupBy } from "../../base/group-by.js";
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import { anyIndex, parentOf, valueAt, withValueAt } from "../../base/pointer.js";
import { isNumeric } from "../../schema/shapes.js";
import { isAlwaysRequired, parametersOf, sitesOf, type Site } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { effectOf, hasSettledShape } from "../../world/calls.js";
import { inTypeOf } from "../../world/ids.js";
import type { WorldRecord, WorldTool } from "../../world/world.js";
import { replacesWholeRow } from "./edit.js";

/** How a row that the user names is found, and its ID with it. */
export interface Finder {
  /** The tool that takes the ID, and where. */
  tool: WorldTool;
  key: Site;
  record: WorldRecord;
  lookUp: WorldTool;
  /** The arguments that choose this kind of record. */
  chosenBy: JsonObject;
  /** It gives one row, by the fields that it is given. */
  picksOne: boolean;
  /** The fields by which the user names the row. */
  naming: string[];
  /** The look-up reads a row of this record, which embeds the rows. `link` is their field for it, unless its `field` holds their IDs. */
  through?: { record: WorldRecord; field: string; link?: string };
  /** IDs for the rows. */
  ids: Json[];
}

/** The most rows that a task has, and one that is not there. */
const idsNeeded = 7;

/** Whether a look-up's results show a field. One that no schema binds shows them all. */
export function shows(lookUp: WorldTool, field: string): boolean {
  const { result, returns } = lookUp.binding();
  if (returns !== undefined) return returns === field || result?.keyedBy === field;
  const isOpen = (fields: object): boolean => !hasSettledShape(lookUp) || Object.keys(fields).length === 0;
  return !result || (result.fields !== undefined && (isOpen(result.fields) || Object.hasOwn(result.fields, field)));
}

/** None is an example that a model could copy. */
function idsFor(record: WorldRecord, key: Site, tools: WorldTool[]): Json[] {
  const written = JSON.stringify(tools.map(({ parameters }) => parameters));
  const pattern = isNumeric(key.shape) ? 0 : "";
  return record.ids.filter(
    (id) => fits(key.shape, inTypeOf(pattern, id)) && !written.includes(`${id as string}`) && Number(id) !== 1,
  );
}

function modesFor(lookUp: WorldTool, record: string): JsonObject[] {
  const own = lookUp.binding().record ?? {};
  if (typeof own === "string") return own === record ? [{}] : [];
  return Object.keys(own).flatMap((mode) =>
    own[mode] === record ? [withValueAt({}, lookUp.facts.by ?? "", mode)] : [],
  );
}

function namingFor(lookUp: WorldTool, record: WorldRecord, picksOne: boolean): string[] {
  if (!picksOne) return record.label.every((field) => shows(lookUp, field)) ? record.label : [];
  const { parameters } = lookUp.binding();
  const required = parametersOf(lookUp).filter(isAlwaysRequired);
  return required.flatMap(({ path }) => (parameters[path]?.ref ? [] : (parameters[path]?.field ?? [])));
}

/** The look-ups among `from` that show the rows within another: the items of an order, or the cards of a customer. */
function findersThroughParents(tool: WorldTool, key: Site, record: WorldRecord, from: string[]): Finder[] {
  const { world } = tool;
  return from.flatMap((name): Finder[] => {
    const lookUp = world.tool(name);
    const { record: own, result } = lookUp?.binding() ?? {};
    if (lookUp?.facts.effect !== "read" || typeof own !== "string" || world.hasFixedResult(lookUp)) return [];
    const parent = world.record(own);
    const [field] =
      Object.entries(parent.embeds).find(([, embed]) => embed.record === record.name && embed.as !== "ids") ?? [];
    if (field === undefined || record.label.length === 0 || !shows(lookUp, field)) return [];
    const [pattern] = Object.values(valueAt(result?.sample, `${result?.at}${result?.fields?.[field]}`) ?? []) as Json[];
    const [link] = Object.entries(record.refs).find(([, ref]) => ref === own) ?? [];
    if (isObject(pattern) && !record.label.every((label) => Object.hasOwn(pattern, label))) return [];
    // Only the row that the call is about can be given the IDs.
    if (link === undefined && tool.binding().record !== own) return [];
    const ids = idsFor(record, key, [tool, lookUp]);
    return [
      {
        tool,
        key,
        record,
        lookUp,
        chosenBy: {},
        picksOne: false,
        naming: record.label,
        through: { record: parent, field, link },
        ids,
      },
    ];
  });
}

/** The ways to find the row of one parameter, those that search first. */
export function findersOf(tool: WorldTool, key: Site): Finder[] {
  const { world } = tool;
  const { ref, from = [] } = tool.binding().parameters[anyIndex(key.path)] ?? {};
  // Where a name will do in the ID's place, a model need not look anything up. Nobody looks for themselves.
  if (ref === undefined || ref === world.user?.record || tool.parameter(key.path).takesName) return [];
  const record = world.record(ref);
  const finders = from
    .flatMap((name) => world.tool(name) ?? [])
    .flatMap((lookUp) =>
      modesFor(lookUp, ref).map((chosenBy): Finder => {
        const picksOne = effectOf({ tool: lookUp, values: chosenBy }) === "read";
        const naming =
          shows(lookUp, record.id) && !world.hasFixedResult(lookUp) ? namingFor(lookUp, record, picksOne) : [];
        return {
          tool,
          key,
          record,
          lookUp,
          chosenBy,
          picksOne,
          naming,
          ids: naming.length > 0 ? idsFor(record, key, [tool, lookUp]) : [],
        };
      }),
    );
  const rankOf = ({ lookUp, picksOne }: Finder): number =>
    picksOne ? 2 : Number(!parametersOf(lookUp).some(({ path }) => lookUp.parameter(path).kind === "query"));
  return [...finders, ...findersThroughParents(tool, key, record, from)]
    .filter(({ ids }) => ids.length >= idsNeeded)
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** The parameters that say which rows a tool acts on: those that every call, or one of its modes, needs. */
export function neededKeysOf(tool: WorldTool): Site[] {
  const { parameters } = tool.binding();
  const isNeededByMode = ({ holder, name }: Site): boolean =>
    holder !== undefined &&
    tool.members(holder.site.shape, holder.site.path).modes.some(({ needs }) => needs.includes(name));
  const keys = sitesOf(tool.schema).filter(
    (site) => parameters[anyIndex(site.path)]?.ref !== undefined && (isAlwaysRequired(site) || isNeededByMode(site)),
  );
  return groupBy(keys, ({ path }) => path).map(([first]) => first);
}

/** Nobody names one row to put a list in order. A tool that replaces a whole row has a task of its own. */
export const findersFor = memoized((tool: WorldTool): Finder[][] => {
  const isInOrderedList = ({ path }: Site): boolean =>
    anyIndex(path) !== path && tool.parameter(parentOf(path)).ordered === true;
  const keys = replacesWholeRow(tool) ? [] : neededKeysOf(tool).filter((key) => !isInOrderedList(key));
  return keys.map((key) => findersOf(tool, key));
});

/** For each row that a tool acts on, the best way to find it that `suits`. */
export function bestFinders(tool: WorldTool, suits: (finder: Finder) => boolean = () => true): Finder[] {
  return findersFor(tool).flatMap((finders) => finders.find(suits) ?? []);
}
