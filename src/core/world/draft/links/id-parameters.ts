import { groupBy } from "../../../base/group-by.js";
import { memoized } from "../../../base/memoized.js";
import { isIdName, squash, wordSet } from "../../../base/names.js";
import { anyIndex } from "../../../base/pointer.js";
import { allowedValues, type Schema } from "../../../schema/schema.js";
import { mainType } from "../../../schema/shapes.js";
import { descriptionOf, holderNameOf, sitesOf, type Site } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { isMereWrapper, isStateWord } from "../meaning.js";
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

const roles = wordSet("target source parent related base from to src dest destination existing child new old");
const idWords = wordSet("id uuid guid sha arn sku number name sys node");
const countsSomething = wordSet("phone line page card port version serial house seat step row column bin max min");

/** The `order_id` of `cancel_standing_order` is that of a standing order. That of `cancel_pending_order` is not narrower. */
function narrowed(noun: string[], tool: Tool): string[] {
  const { words } = subjectOf(tool.name);
  const before = noun.length === 1 && words.at(-1) === noun[0] ? words.at(-2) : undefined;
  const isKind =
    before !== undefined && /^(standing|recurring|purchase|work|sub|pull|merge|gift|credit|change)$|ing$/.test(before);
  return isKind && !isStateWord(before) ? [before, ...noun] : noun.filter((word) => !isStateWord(word));
}

export function asIdParameter(site: Site, tool: Tool): IdParameter {
  const words = nounsIn(site.name);
  const named = words.slice(0, words.findLastIndex((word) => !idWords.has(word)) + 1);
  const own = roles.has(named[0] ?? "") ? named.slice(1) : named;
  const holder = isMereWrapper(holderNameOf(site) ?? "") ? undefined : holderNameOf(site);
  const noun = narrowed(own.length > 0 ? own : holder ? nounsIn(holder) : subjectOf(tool.name).words, tool);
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
    /^(?:the |accepts (?:an? |optional )?)?(?!the |an? )([\w -]+?) (?:ID|SHA)\b/i.exec(description)?.[1],
    /\balso accepts an? ([\w -]+?) ID\b/i.exec(description)?.[1],
  ];
  const described = phrases.flatMap((phrase) => phrase?.split(" or ") ?? []).map(nounsIn);
  const shorter = described.flatMap((words) => (words.length > 2 ? [words.slice(-2)] : []));
  return [...described, ...shorter, ...(peopleByRole.has(noun.at(-1) ?? "") ? [["user"]] : [])];
}

function isDescribedAsId(name: string, description = ""): boolean {
  const opening =
    /^(?:(?:the|an?|optional|unique) )*(?:(?:ID|identifier) of (?:the|an?) ([\w -]+)|([\w -]{1,40}?) ID\b)/i.exec(
      description,
    );
  return opening !== null && squash(opening[1] ?? opening[2] ?? "").startsWith(squash(name));
}

/** Whether a parameter holds the ID or the number of a record. */
export function isRecordId(name: string, shape: Schema): boolean {
  if (!/^(string|integer|number)$/.test(mainType(shape) ?? "") || allowedValues(shape)) return false;
  const [noun, sort] = nounsIn(name).slice(-2);
  const isNumbered = noun !== undefined && sort === "number" && !countsSomething.has(noun);
  return isIdName(name) || isNumbered || isDescribedAsId(name, shape.description);
}

function mayNameRecord(site: Site, tool: Tool): boolean {
  const { name, shape } = site;
  const description = descriptionOf(site);
  if (isRecordId(name, { ...shape, description })) return !isOwnId({ name, description }, tool);
  const [noun, sort] = nounsIn(name).slice(-2);
  return noun !== undefined && sort === "name" && mainType(shape) === "string" && !allowedValues(shape);
}

/** The IDs and record numbers that a tool takes, and the names that might serve as such. Each path comes once. */
export const idParametersOf = memoized((tool: Tool): IdParameter[] => {
  const all = sitesOf(tool.schema)
    .filter((site) => site.holder && mayNameRecord(site, tool))
    .map((site) => asIdParameter(site, tool));
  return groupBy(all, ({ path }) => path).map(([first]) => first);
});
