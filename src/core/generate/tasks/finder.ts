import { distinct, equal, isObject, type Json, type JsonObject } from "../../base/json.js";
import { isIdName, squash } from "../../base/names.js";
import { nameAt } from "../../base/pointer.js";
import type { RecordId, Table } from "../../domain/task.js";
import { descriptionOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { fits } from "../../schema/validate/fits.js";
import { effectOfTool } from "../../world/draft/effects.js";
import { isAlwaysRequired } from "../../world/draft/links/id-parameters.js";
import type { Link } from "../../world/draft/links/links.js";
import type { Listing } from "../../world/draft/links/listings.js";
import { endsInNoun, nounsIn, subjectOf } from "../../world/draft/links/subject.js";
import { listsRecords } from "../../world/draft/purpose.js";
import { digitRuns, idsLike } from "../../world/draft/values/ids.js";
import { rowsIn } from "../stand-ins/pages.js";
import { idKeyIn } from "../stand-ins/records.js";
import { valuesAt } from "../values.js";
import { listingsOfKind, toolsAbout } from "./catalog.js";
import { isQuery, parametersOf } from "./look-up.js";
import { canName, namingOf, plainPattern, type Naming } from "./naming.js";
import { sampleResultOf, type TaskSetting } from "./strategy.js";

/** How a record that the user names is found, and its ID with it. */
export interface Finder {
  link: Link;
  listing: Listing;
  naming: Naming;
  /** IDs for the rows. */
  ids: RecordId[];
  table: Pick<Table, "noun" | "idName" | "listedBy" | "readBy">;
}

/** The most rows that a task has, and one that is not there. */
const idsNeeded = 7;

/** Orders may show the ID of their customer. They are no list of customers for that. */
function listsThatKind({ words }: Listing, listPath: string, pattern: JsonObject, { noun }: Link): boolean {
  if (endsInNoun(words, noun) || endsInNoun(nounsIn(nameAt(listPath)), noun)) return true;
  const nestsIt = Object.keys(pattern).some((key) => isObject(pattern[key]) && endsInNoun(nounsIn(key), noun));
  return !nestsIt && Object.keys(pattern).filter(isIdName).length === 1;
}

/** One of the rows that a look-up gives. There is none where it gives no list of the link's records. */
function patternOf(listing: Listing, link: Link, idName: string, setting: TaskSetting): JsonObject | undefined {
  const sample = sampleResultOf(listing.tool, setting);
  if (sample === undefined) {
    const lists = listsRecords(listing.tool) || Object.keys(listing.chosenBy).length > 0;
    return lists ? plainPattern(nounOf(link, listing), requiredNames(listing)) : undefined;
  }
  const { path = "", pattern } = rowsIn(sample, idName) ?? {};
  return pattern && idKeyIn(pattern, idName) && listsThatKind(listing, path, pattern, link) ? pattern : undefined;
}

function requiredNames({ tool }: Listing): string[] {
  return parametersOf(tool).flatMap((site) => (isAlwaysRequired(site) && canName(site.name) ? [site.name] : []));
}

/** The look-up often has the fuller name: "pull request" for a `pullNumber`. */
function nounOf({ noun }: Link, { words }: Listing): string {
  return (endsInNoun(words, noun) ? words : noun).join(" ");
}

function othersLike(id: Json | undefined): Json[] {
  if (typeof id === "string") return idsLike(id);
  return typeof id === "number" && id > 9 ? digitRuns().map((digits) => Number(digits.slice(0, `${id}`.length))) : [];
}

/** IDs in the form that the look-up gives, where the tool takes those. None is an example that a model could copy. */
function idsFor({ site, tool }: Link, shown: Json | undefined): RecordId[] {
  const usual = valuesAt(site, tool, 16);
  const written = JSON.stringify(tool.parameters);
  const pools = [site.shape.format ? [] : othersLike(shown), usual, [...usual, ...othersLike(usual[0])]].map((pool) =>
    distinct(pool)
      .filter((id) => typeof id === "string" || typeof id === "number")
      .filter((id) => fits(site.shape, id) && !written.includes(`${id}`) && Number(id) !== 1),
  );
  return pools.find((pool) => pool.length >= idsNeeded) ?? [];
}

/** The look-ups that give one such record: by the same ID, or by a name. */
function readersOf(link: Link, listedBy: Listing[], { tools, linksOf }: TaskSetting): string[] {
  const byId = toolsAbout(link.noun.slice(-1), "reads", tools).filter((tool) =>
    linksOf(tool).some((other) => other.noun.at(-1) === link.noun.at(-1)),
  );
  const onlyLists = (tool: Tool): boolean => listedBy.some((own) => own.tool === tool && equal(own.chosenBy, {}));
  const readers = [...byId, ...link.from.map(({ tool }) => tool)]
    .filter((tool) => effectOfTool(tool) === "reads" && !onlyLists(tool))
    .filter((tool) => endsInNoun(subjectOf(tool.name).words, link.noun));
  return [...new Set(readers.map(({ name }) => name))];
}

/** Where a name will do in the ID's place, a model need not look anything up. */
function takesNameToo({ site, sort }: Link): boolean {
  const name = "(user)?name|title|slug|email";
  return (
    sort !== "name" && new RegExp(`\\bor (\\w+ ){0,3}(${name})\\b|\\b(${name}),? or\\b`, "i").test(descriptionOf(site))
  );
}

/** Told an invoice's customer, a model would search the customers first, unless it can search the invoices for that. */
function leadsElsewhere(field: string, { noun }: Link, listing: Listing, { tools }: TaskSetting): boolean {
  const other = nounsIn(field).slice(0, 1);
  const isSearchable = parametersOf(listing.tool).some((site) => isQuery(site) || squash(site.name) === squash(field));
  const hasOwnList = listingsOfKind(other, tools).length > 0;
  return hasOwnList && !endsInNoun(noun, other) && !isSearchable;
}

function findRecordsOf(link: Link, setting: TaskSetting): Finder[] {
  if (takesNameToo(link)) return [];
  const idName = [...link.noun, link.sort].join("_");
  // A model may take any list of such records for a way to the row, and is served.
  const unlinked = listingsOfKind(link.noun, setting.tools);
  const routes = [...link.from, ...unlinked].flatMap((listing) => {
    const pattern = patternOf(listing, link, idName, setting);
    return pattern ? [{ listing, pattern }] : [];
  });
  const listings = routes.map(({ listing }) => listing);
  const listedBy = distinct(listings.map(({ tool, chosenBy }) => ({ tool: tool.name, arguments: chosenBy })));
  const readBy = readersOf(link, listings, setting);
  const takesQuery = ({ listing }: Finder): number => Number(parametersOf(listing.tool).some(isQuery));
  // Many look-ups may yield the ID, and most of them show it in the same form.
  const idsByForm = new Map<Json | undefined, RecordId[]>();
  const idsLikeShown = (shown: Json | undefined): RecordId[] => {
    const ids = idsByForm.get(shown) ?? idsFor(link, shown);
    idsByForm.set(shown, ids);
    return ids;
  };
  return routes
    .filter(({ listing }) => link.from.includes(listing))
    .flatMap(({ listing, pattern }) => {
      const idKey = idKeyIn(pattern, idName);
      const naming = namingOf(pattern, {
        idKey,
        required: requiredNames(listing),
        suits: (field) => !leadsElsewhere(field, link, listing, setting),
      });
      const ids = naming ? idsLikeShown(idKey && pattern[idKey]) : [];
      const table = { noun: nounOf(link, listing), idName, listedBy, readBy };
      return naming && ids.length > 0 ? [{ link, listing, naming, ids, table }] : [];
    })
    .sort((a, b) => takesQuery(b) - takesQuery(a));
}

const cache = new WeakMap<Link, Finder[]>();

/** The ways to find a link's records, those that search first. */
export function findersOf(link: Link, setting: TaskSetting): Finder[] {
  const finders = cache.get(link) ?? findRecordsOf(link, setting);
  cache.set(link, finders);
  return finders;
}
