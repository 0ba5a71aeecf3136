import { groupBy } from "../../../base/group-by.js";
import { memoized } from "../../../base/memoized.js";
import { isIdName, wordSet } from "../../../base/names.js";
import { anyIndex } from "../../../base/pointer.js";
import { asPattern } from "../../../base/text.js";
import { allowedValues } from "../../../schema/schema.js";
import { mainType } from "../../../schema/shapes.js";
import { descriptionOf, sitesOf, type Site } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { isOwnId } from "../purpose.js";
import { nounsIn, subjectOf } from "./subject.js";

/** A parameter that says which record a call is about. */
export interface IdParameter {
  site: Site;
  /** With `*` for an index. */
  path: string;
  /** The kind of record: `["catalog", "item"]`. */
  noun: string[];
  /** The last word of its name: `id`, `number`, `sha` or `name`. */
  sort: string;
}

const roles = wordSet("target source parent related base from to src dest destination existing child");
const idWords = wordSet("id uuid guid sha arn sku number name sys node");
const countsSomething = wordSet("phone line page card port version serial house seat step row column bin max min");

/** The name of the object that holds a site, unless that is the arguments themselves or only wraps them. */
export function holderNameOf({ holder }: Site): string | undefined {
  const outer = holder?.site;
  if (!outer?.holder || /^(params|args|input|request|body)$/.test(outer.name)) return undefined;
  return mainType(outer.shape) === "array" ? holderNameOf(outer) : outer.name;
}

export function asIdParameter(site: Site, tool: Tool): IdParameter {
  const words = nounsIn(site.name);
  const named = words.slice(0, words.findLastIndex((word) => !idWords.has(word)) + 1);
  const own = roles.has(named[0] ?? "") ? named.slice(1) : named;
  const holder = holderNameOf(site);
  const noun = own.length > 0 ? own : holder ? nounsIn(holder) : subjectOf(tool.name).words;
  return { site, path: anyIndex(site.path), noun, sort: words.slice(-1).find((word) => idWords.has(word)) ?? "id" };
}

const peopleByRole = wordSet("caller approver assignee requester reporter reviewer author owner manager");

/**
 * The kinds of record that an ID may be of, where its name leads nowhere. Its description may say "The ID of the
 * sub-issue", "commit SHA" or "a block or page", and an approver is a user.
 */
export function otherNounsOf({ site, noun }: IdParameter): string[][] {
  const description = descriptionOf(site).replace(/\[(\w+)\]\(.*?\)/g, "$1");
  const phrases = [
    /\b(?:ID|identifier) (?:of|for) (?:the|an?) ([\w -]+?)(?= to | that | which |[.,(]|$)/i.exec(description)?.[1],
    /^(?:the |accepts (?:an? |optional )?)?([\w -]+?) (?:ID|SHA)\b/i.exec(description)?.[1],
    /\balso accepts an? ([\w -]+?) ID\b/i.exec(description)?.[1],
  ];
  const described = phrases.flatMap((phrase) => phrase?.split(" or ") ?? []).map(nounsIn);
  const shorter = described.flatMap((words) => (words.length > 2 ? [words.slice(-2)] : []));
  return [...described, ...shorter, ...(peopleByRole.has(noun.at(-1) ?? "") ? [["user"]] : [])];
}

function isDescribedAsId(site: Site): boolean {
  const [description, name] = [descriptionOf(site), asPattern(site.name)];
  // The first test spares nearly every parameter a pattern of its own.
  return /\bID\b/i.test(description) && new RegExp(`^(the )?(ID of the ${name}|${name} ID)\\b`, "i").test(description);
}

function mayNameRecord(site: Site, tool: Tool): boolean {
  const { name, shape } = site;
  if (!/^(string|integer|number)$/.test(mainType(shape) ?? "") || allowedValues(shape)) return false;
  if (isIdName(name)) return !isOwnId({ name, description: descriptionOf(site) }, tool);
  if (isDescribedAsId(site)) return true;
  const [noun, sort] = nounsIn(name).slice(-2);
  return noun !== undefined && (sort === "name" || (sort === "number" && !countsSomething.has(noun)));
}

/** The IDs and record numbers that a tool takes, and the names that might serve as such. Each path comes once. */
export const idParametersOf = memoized((tool: Tool): IdParameter[] => {
  const all = sitesOf(tool.schema)
    .filter((site) => site.holder && mayNameRecord(site, tool))
    .map((site) => asIdParameter(site, tool));
  return groupBy(all, ({ path }) => path).map(([first]) => first);
});

/** Whether every call must give it. */
export function isAlwaysRequired(site: Site): boolean {
  return site.required && (!site.holder || isAlwaysRequired(site.holder.site));
}
