import { anyIndex } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { descriptionOf, sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { isIdName } from "../meaning.js";
import { isOwnId } from "../purpose.js";
import { wordSet } from "../words.js";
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
const countsSomething = wordSet("phone line page card port version serial house seat step row column max min");

/** The name of the object that holds a site, unless that is the arguments themselves or only wraps them. */
export function holderNameOf({ holder }: Site): string | undefined {
  const outer = holder?.site;
  if (!outer?.holder || /^(params|args|input|request|body)$/.test(outer.name)) return undefined;
  return mainType(outer.shape) === "array" ? holderNameOf(outer) : outer.name;
}

export function asIdParameter(site: Site, tool: Tool): IdParameter {
  const words = nounsIn(site.name);
  const own = words.slice(0, words.findLastIndex((word) => !idWords.has(word)) + 1).filter((word) => !roles.has(word));
  const holder = holderNameOf(site);
  const noun = own.length > 0 ? own : holder ? nounsIn(holder) : subjectOf(tool.name).words;
  return { site, path: anyIndex(site.path), noun, sort: words.at(-1) ?? "id" };
}

function mayNameRecord(site: Site, tool: Tool): boolean {
  const { name, shape } = site;
  if (!/^(string|integer|number)$/.test(mainType(shape) ?? "") || allowedValues(shape)) return false;
  if (isIdName(name)) return !isOwnId({ name, description: descriptionOf(site) }, tool);
  const [noun, sort] = nounsIn(name).slice(-2);
  return noun !== undefined && (sort === "name" || (sort === "number" && !countsSomething.has(noun)));
}

/** The IDs and record numbers that a tool takes, and the names that might serve as such. Each path comes once. */
export function idParametersOf(tool: Tool): IdParameter[] {
  const all = sitesOf(tool.schema)
    .filter((site) => site.holder && mayNameRecord(site, tool))
    .map((site) => asIdParameter(site, tool));
  return all.filter(({ path }, index) => all.findIndex((other) => other.path === path) === index);
}

/** Whether every call must give it. */
export function isAlwaysRequired(site: Site): boolean {
  return site.required && (!site.holder || isAlwaysRequired(site.holder.site));
}
