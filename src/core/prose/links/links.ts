import { anyIndex } from "../../base/pointer.js";
import { asPattern } from "../../base/text.js";
import type { WrittenLinks } from "../../domain/suite.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { descriptionOf, isProperty, sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { effectOfTool } from "../effects.js";
import { isIdName } from "../meaning.js";
import { sentencesOf } from "../words.js";
import {
  asIdParameter,
  holderNameOf,
  idParametersOf,
  isAlwaysRequired,
  otherNounsOf,
  type IdParameter,
} from "./id-parameters.js";
import { listingsOf, plainListing, type Listing } from "./listings.js";
import { endsInNoun, nounsIn, qualifiersOf, subjectOf } from "./subject.js";

// A wrong link makes a false accusation, so where the evidence is thin there is none.

/** An ID that a tool takes, and the look-ups that yield it. There may be none. */
export interface Link extends IdParameter {
  tool: Tool;
  from: Listing[];
}

export function producersOf({ from }: Link): string[] {
  return [...new Set(from.map(({ tool }) => tool.name))];
}

/** Whether a description tells a model where the ID comes from. */
export function statesSource(link: Link): boolean {
  const text = `${descriptionOf(link.site)} ${link.tool.description ?? ""}`;
  return (
    producersOf(link).some((name) => text.includes(name)) || /\b(returned|obtained|output) (by|from|of)\b/i.test(text)
  );
}

/** Whoever lacks the ID cannot call such a tool. */
function requires(tool: Tool, id: IdParameter): boolean {
  const isSame = ({ noun, site }: IdParameter): boolean =>
    endsInNoun(noun, id.noun) && noun.length >= id.noun.length && isAlwaysRequired(site);
  return idParametersOf(tool).some((other) => isSame(other) && (other.sort !== "name" || id.sort === "name"));
}

/** "As search_orders returns it." A name that is an ordinary word counts only in quotes. */
function isNamedAsSource(producer: Tool, { site }: IdParameter, consumer: Tool): boolean {
  const name = asPattern(producer.name);
  const mention = new RegExp(/^[a-z]+$/i.test(producer.name) ? `["'\`]${name}["'\`]` : `(?<![\\w-])${name}(?![\\w-])`);
  const aboutIt = sentencesOf(consumer.description ?? "").filter((sentence) => sentence.includes(site.name));
  return [...sentencesOf(descriptionOf(site)), ...aboutIt].some(
    (sentence) => mention.test(sentence) && !/\b(not|instead|rather than|pass \w+ to)\b/i.test(sentence),
  );
}

/** "Returns the matching customers with their customer_id", or "a list of cells along with the ID". */
function saysItYields({ description = "" }: Tool, { noun, sort }: IdParameter): boolean {
  const named = new RegExp(String.raw`\b${noun.join(" ")} (along )?(with (their|it|the) )?(${noun.at(-1)} )?${sort}\b`);
  return sentencesOf(description).some((sentence) => {
    const [, yielded = ""] =
      /\b(?:returns?|lists?|gives?|yields?)\b(.*?)(?:\b(?:by|for|given|from|of the given)\b|$)/i.exec(sentence) ?? [];
    return noun.length > 0 && named.test(nounsIn(yielded).join(" "));
  });
}

/** Whether a field of a tool's results holds this ID: by its own name, or as the `id` of a record of that kind. */
function holdsId(field: Site, producer: Tool, { noun, sort }: IdParameter): boolean {
  if (!isProperty(field) || nounsIn(field.name).at(-1) !== sort) return false;
  const isBare = nounsIn(field.name).length === 1;
  const kinds = isBare
    ? [nounsIn(holderNameOf(field) ?? ""), ...(isInMainRecord(field) ? [subjectOf(producer.name).words] : [])]
    : [asIdParameter(field, producer).noun];
  // A name serves as an ID only where the records have nothing better.
  const siblings = [...(field.holder?.site.shape.properties?.keys() ?? [])];
  return kinds.some((kind) => endsInNoun(kind, noun)) && (sort !== "name" || (isBare && !siblings.some(isIdName)));
}

function isInMainRecord(field: Site): boolean {
  return /^(results?|items|data|records|rows|hits|nodes|value)$/.test(holderNameOf(field) ?? "data");
}

/** How well a listing's name fits an ID, the best last. */
const fits = { otherKind: 0, ofSomeParent: 1, sameKind: 2, sameWords: 3 };

function fitOfName({ tool, words, prefix }: Listing, id: IdParameter, consumer: Tool): number {
  if (!endsInNoun(words, id.noun) || !id.noun.every((word) => words.includes(word) || prefix.includes(word)))
    return fits.otherKind;
  const inName = nounsIn(consumer.name);
  const described = nounsIn(descriptionOf(id.site).slice(0, 300));
  const qualifiers = qualifiersOf(words, id.noun);
  const unexplained = qualifiers.filter((word) => !inName.includes(word) && !described.includes(word));
  if (unexplained.length > 0) {
    // `list_customer_orders` lists orders, by the customer's ID. `list_billing_alerts` lists one sort of alert.
    const parents = idParametersOf(tool).flatMap(({ noun, site }) => (isAlwaysRequired(site) ? noun : []));
    return unexplained.every((word) => parents.includes(word)) ? fits.ofSomeParent : fits.otherKind;
  }
  const isShared = (word: string): boolean => inName.includes(word) && !id.noun.includes(word);
  return [...qualifiers, ...prefix].some(isShared) ? fits.sameWords : fits.sameKind;
}

function sourcesOf(id: IdParameter, consumer: Tool, lookUps: Map<Tool, Listing[]>): Listing[] {
  const usable = [...lookUps].filter(([tool]) => !requires(tool, id));
  const isStated = (tool: Tool): boolean => {
    const results = outputSchemaOf(tool);
    const isInResults = results !== undefined && sitesOf(results).some((field) => holdsId(field, tool, id));
    return isInResults || (id.sort !== "name" && (isNamedAsSource(tool, id, consumer) || saysItYields(tool, id)));
  };
  const stated = usable
    .filter(([tool]) => tool !== consumer && isStated(tool))
    .map(([tool]) => listingFor(tool, id, consumer));

  // Where a tool declares its results, they have had their say.
  const declaresResults = (tool: Tool): boolean =>
    sitesOf(outputSchemaOf(tool) ?? { at: "" }).some(({ name }) => isIdName(name));
  const scored = usable
    .filter(([tool]) => id.sort !== "name" && !declaresResults(tool) && !isStated(tool))
    .flatMap(([, listings]) => listings)
    .map((listing) => ({ listing, fit: fitOfName(listing, id, consumer) }));
  const best = Math.max(fits.ofSomeParent, ...scored.map(({ fit }) => fit));
  return [...stated, ...scored.filter(({ fit }) => fit === best).map(({ listing }) => listing)];
}

function linkOf(id: IdParameter, tool: Tool, lookUps: Map<Tool, Listing[]>): Link {
  for (const noun of [id.noun, ...(id.sort === "name" ? [] : otherNounsOf(id))]) {
    const from = sourcesOf({ ...id, noun }, tool, lookUps);
    if (from.length > 0) return { ...id, noun, tool, from };
  }
  return { ...id, tool, from: [] };
}

/** The listing to use, of a tool that is known to yield the ID. */
function listingFor(producer: Tool, id: IdParameter, consumer: Tool): Listing {
  return (
    listingsOf(producer).find((listing) => fitOfName(listing, id, consumer) > fits.otherKind) ?? plainListing(producer)
  );
}

function writtenLinksOf(tool: Tool, tools: Tool[], byPath: WrittenLinks[string]): Link[] {
  return Object.entries(byPath).flatMap(([path, names]) => {
    const site = sitesOf(tool.schema).find((own) => anyIndex(own.path) === path);
    if (!site) return [];
    const id = asIdParameter(site, tool);
    const producers = tools.filter(({ name }) => names.includes(name));
    return [{ ...id, tool, from: producers.map((producer) => listingFor(producer, id, tool)) }];
  });
}

/** Every ID parameter of the tools, with what yields it. What a suite's `links` says of one takes the place of all else. */
export function linksOf(tools: Tool[], written: WrittenLinks = {}): Link[] {
  const lookUps = new Map(
    tools.filter((tool) => effectOfTool(tool) === "reads").map((tool) => [tool, listingsOf(tool)]),
  );
  return tools.flatMap((tool) => {
    const own = writtenLinksOf(tool, tools, (Object.hasOwn(written, tool.name) && written[tool.name]) || {});
    const found = idParametersOf(tool)
      .filter(({ path }) => !own.some((link) => link.path === path))
      .map((id) => linkOf(id, tool, lookUps))
      .filter(({ sort, from }) => sort !== "name" || from.length > 0);
    return [...found, ...own];
  });
}
