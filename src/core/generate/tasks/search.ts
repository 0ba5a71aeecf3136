import { itemAt } from "../../base/item-at.js";
import type { Json, JsonObject } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { anyIndex, keysOf, leavesOf, nameAt, parentOf, valueAt, without, withValueAt } from "../../base/pointer.js";
import type { RecordId, Row, Step, Table } from "../../domain/task.js";
import { isOrderedList, parameterAt } from "../../judge/parameter.js";
import type { Tool } from "../../schema/tools.js";
import { holderNameOf, isAlwaysRequired } from "../../world/draft/links/id-parameters.js";
import type { Link } from "../../world/draft/links/links.js";
import { nounsIn } from "../../world/draft/links/subject.js";
import { modesOf } from "../../world/draft/modes.js";
import { replacesRecord } from "../../world/draft/replacing.js";
import { labelOf } from "../details.js";
import { requestsAt, type HardRequest } from "../hard/strategy.js";
import { randomStream, shuffled } from "../random.js";
import { emailOf } from "../stand-ins/records.js";
import { findersOf, type Finder } from "./finder.js";
import { isQuery, lookUpOf, parametersOf } from "./look-up.js";
import { fieldsOf, sayRecord } from "./naming.js";
import { optionalsFor } from "./something-to-do.js";
import type { TaskSetting, TaskVariant } from "./strategy.js";
import { namesPerson, twinDays, twinsFor } from "./twins.js";

// What all tasks share in which the user names a record, and the model has to find it.

/** What a strategy builds its task from. */
export interface Draw {
  /** The call, with any ID at the link's place. */
  asked: JsonObject;
  /** The same without it. */
  stated: JsonObject;
  random: () => number;
}

/** A row by the index of its name among the twins, and of its day. The user means `[0, 0]`. */
export type Twin = [name: number, day: number, parent?: RecordId];

/** The table, and an ID that none of its rows has. The user gives the day too, where `byDay` says so. */
export function tableOf(
  { naming, ids, table }: Finder,
  twins: Twin[],
  { stated, random }: Draw,
  { byDay = false, taken = [] as Json[] } = {},
): { table: Table; spareId: RecordId } {
  const field = nounsIn(naming.name).join(" ");
  const alike = twinsFor(table.noun, field, random);
  const names = /\bemail\b/.test(field) ? alike.map(emailOf) : alike;
  const days = shuffled(twinDays, random);
  const used = [...leavesOf(stated).map(([, value]) => value), ...taken].map(String);
  const free = shuffled(ids, random).sort((a, b) => Number(used.includes(`${a}`)) - Number(used.includes(`${b}`)));
  // What the request wants taken out of a list must be in it.
  const besides = leavesOf(stated).flatMap(([path, value]) => (nameAt(path) === naming.name ? [value] : []));
  const rows = twins.map(([name, day, parent], index): Row => {
    const fields = fieldsOf(naming, itemAt(names, name), itemAt(days, day), besides);
    const person = namesPerson(table.noun, field) ? itemAt(alike, name) : undefined;
    return { id: itemAt(free, index), fields, ...(person && { person }), ...(parent !== undefined && { parent }) };
  });
  const sought = { [naming.name]: itemAt(names, 0), ...(byDay && naming.day && { [naming.day]: itemAt(days, 0) }) };
  return { table: { ...table, rows, sought }, spareId: itemAt(free, twins.length) };
}

/** The row that the user means, among those that `tableOf` made of these twins. */
export function meantRow({ rows }: Table, twins: Twin[]): Row {
  return itemAt(
    rows,
    twins.findIndex(([name, day]) => name === 0 && day === 0),
  );
}

/** The look-up that a careful model starts with. It searches for the name, unless `browses`. */
export function firstLookUp(
  { listing, naming }: Finder,
  { sought }: Table,
  stated: JsonObject,
  { given = [] as [string, Json][], browses = false } = {},
): Step {
  const sites = parametersOf(listing.tool);
  const site = sites.find(({ name }) => squash(name) === squash(naming.name)) ?? sites.find(isQuery);
  const name = sought[naming.name];
  const query: [string, Json][] = site && name && (!browses || isAlwaysRequired(site)) ? [[site.path, name]] : [];
  return lookUpOf(listing.tool, stated, [...leavesOf(listing.chosenBy), ...query, ...given]);
}

/** "This is for the …", unless the ID has a role of its own, as a `parent` or a `target_folder_id` has. */
function sayWhich({ site, noun }: Link, record: string): string {
  const isItem = anyIndex(site.path) !== site.path;
  const named = nounsIn(site.name).slice(0, -1);
  const role = named.some((word) => !noun.includes(word)) ? named.join(" ") : !isItem && holderNameOf(site);
  return role ? `For the ${labelOf(role)}, take ${record}.` : `This is for ${record}.`;
}

export interface Found {
  /** Of a chain, the parent's comes first. */
  tables: [Finder, Table][];
  lookUps: Step[];
  /** The ID that `asked` gets. */
  id: RecordId;
  matches: number;
}

function requestOf(link: Link, asked: JsonObject, { tables, lookUps, id, matches }: Found): HardRequest {
  const idPath = link.site.path;
  const records = tables.map(([{ naming }, { noun, sought }]) => sayRecord(noun, sought, naming));
  return {
    asked: withValueAt(asked, idPath, id),
    remark: sayWhich(link, records.toReversed().join(", which belongs to ")),
    task: { lookUps, withheld: [idPath], search: { idPath, tables: tables.map(([, table]) => table), matches } },
  };
}

/** The call is about one record, so a list that holds the ID has one item. */
function withOneItem(asked: JsonObject, path: string): JsonObject {
  if (path === "") return asked;
  const outer = parentOf(path);
  const isItem = keysOf(path).at(-1) === "0";
  return withOneItem(isItem ? withValueAt(asked, outer, [valueAt(asked, path) ?? null]) : asked, outer);
}

/** The links that say which record a tool acts on: those that every call, or one of its modes, needs. */
function neededLinksOf(tool: Tool, { linksOf }: TaskSetting): Link[] {
  const isNeededByMode = ({ site }: Link): boolean =>
    site.holder !== undefined && modesOf(site.holder.site.shape).some(({ needs }) => needs.includes(site.name));
  return linksOf(tool).filter((link) => isAlwaysRequired(link.site) || isNeededByMode(link));
}

/** Nobody names one record to put a list in order. A tool that replaces a whole record has a task of its own. */
export function searchedLinksOf(tool: Tool, setting: TaskSetting): Link[] {
  const isInOrderedList = ({ site }: Link): boolean => isOrderedList(parameterAt(tool, site.path));
  return replacesRecord(tool) ? [] : neededLinksOf(tool, setting).filter((link) => !isInOrderedList(link));
}

/** Requests for a link's tool, in which `find` says how the record is found. */
export function searchVariant(
  trigger: string,
  link: Link,
  setting: TaskSetting,
  find: (draw: Draw) => Found | undefined,
): TaskVariant {
  const { tool, site } = link;
  // With two IDs of one kind, the request could not say plainly which of them it names.
  const namesakes = setting.linksOf(tool).filter((other) => other.noun.at(-1) === link.noun.at(-1));
  const make = (base: JsonObject, seed: number): HardRequest | undefined => {
    const asked = withOneItem(base, site.path);
    const stated = without(asked, site.path);
    if (namesakes.some((other) => valueAt(stated, other.site.path) !== undefined)) return undefined;
    const found = find({ asked, stated, random: randomStream(seed) });
    return found && requestOf(link, asked, found);
  };
  return { trigger, requests: requestsAt(site, tool, make, optionalsFor(tool)) };
}

/** The IDs that a look-up must be given, and that the tool's own call does not hold. */
export function missingIdsOf({ listing, link }: Finder, setting: TaskSetting): Link[] {
  const own = neededLinksOf(link.tool, setting);
  return neededLinksOf(listing.tool, setting).filter(
    ({ site }) => isAlwaysRequired(site) && !own.some((other) => squash(other.site.name) === squash(site.name)),
  );
}

/** For each record that a tool acts on, the best way to find it with one look-up that `suits`. */
export function directFinders(
  tool: Tool,
  setting: TaskSetting,
  suits: (finder: Finder) => boolean = () => true,
): Finder[] {
  return searchedLinksOf(tool, setting).flatMap(
    (link) =>
      findersOf(link, setting).find((finder) => missingIdsOf(finder, setting).length === 0 && suits(finder)) ?? [],
  );
}

/** A task of one look-up, whose result holds these twins in a random order. */
export function amongTwins(
  trigger: string,
  finder: Finder,
  setting: TaskSetting,
  { twins, byDay = false }: { twins: Twin[]; byDay?: boolean },
): TaskVariant {
  const isMatch = ([name, day]: Twin): boolean => name === 0 && (!byDay || day === 0);
  return searchVariant(trigger, finder.link, setting, (draw) => {
    const order = shuffled(twins, draw.random);
    const { table, spareId } = tableOf(finder, order, draw, { byDay });
    const matches = order.filter(isMatch).length;
    return {
      tables: [[finder, table]],
      lookUps: [firstLookUp(finder, table, draw.stated)],
      id: matches > 0 ? meantRow(table, order).id : spareId,
      matches,
    };
  });
}
