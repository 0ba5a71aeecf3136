import { indexBy } from "../../../base/index-by.js";
import { memoized } from "../../../base/memoized.js";
import { isIdName, wordsOf } from "../../../base/names.js";
import { asPattern } from "../../../base/text.js";
import { outputSchemaOf } from "../../../schema/output-schema.js";
import { isContainer, valueShapesOf } from "../../../schema/shapes.js";
import {
  descriptionOf,
  holderNameOf,
  isAlwaysRequired,
  isProperty,
  parametersOf,
  sitesOf,
  type Site,
} from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { sentencesOf } from "../words.js";
import { asIdParameter, idParametersOf, type IdParameter } from "./id-parameters.js";
import { listingsOf, plainListing, type Listing } from "./listings.js";
import { endsInNoun, nounsIn, qualifiersOf, subjectOf } from "./subject.js";

function isListOfObjects({ shape }: Site): boolean {
  return shape.items !== undefined && valueShapesOf(shape.items).some(isContainer);
}

/** Whoever lacks the ID cannot call such a tool. An ID with no noun of its own is that of what the tool is named for. */
function requires(tool: Tool, id: IdParameter): boolean {
  const isSame = ({ noun, site }: IdParameter): boolean => {
    const kind = nounsIn(site.name).length === 1 && site.name !== "name" ? subjectOf(tool.name).words : [];
    const isOfKind = [noun, kind].some((own) => endsInNoun(own, id.noun) && own.length >= id.noun.length);
    return (isOfKind || (site.name === id.site.name && site.name !== "id")) && isAlwaysRequired(site);
  };
  // A look-up that takes a list of what to fetch finds nothing new.
  if (parametersOf(tool).some((site) => site.required && isListOfObjects(site))) return true;
  const goesById = /\bby (ids?|identifiers?|keys?|numbers?)$/.test(wordsOf(tool.name).join(" "));
  if (goesById && endsInNoun(subjectOf(tool.name).words, id.noun)) return true;
  return idParametersOf(tool).some((other) => isSame(other) && (other.sort !== "name" || id.sort === "name"));
}

/** What a tool and its parameter say about an ID. */
function sentencesAbout({ site }: IdParameter, consumer: Tool): string[] {
  const aboutIt = sentencesOf(consumer.description ?? "").filter((sentence) => sentence.includes(site.name));
  return [...sentencesOf(descriptionOf(site)), ...aboutIt];
}

/** "As search_orders returns it." A name that is an ordinary word counts only in quotes. */
function isNamedAsSource(producer: Tool, sentences: string[]): boolean {
  return sentences.some((sentence) => {
    if (!sentence.includes(producer.name) || /\b(not|instead|rather than|pass \w+ to)\b/i.test(sentence)) return false;
    const name = asPattern(producer.name);
    const mention = /^[a-z]+$/i.test(producer.name) ? `["'\`]${name}["'\`]` : `(?<![\\w-])${name}(?![\\w-])`;
    return new RegExp(mention).test(sentence);
  });
}

/** For each sentence that says what a tool returns, the nouns of that part. */
const yieldsOf = memoized(({ description = "" }: Tool): string[][] =>
  sentencesOf(description).map((sentence) => {
    const [, yielded = ""] =
      /\b(?:returns?|lists?|gives?|yields?)\b(.*?)(?:\b(?:by|for|given|from|of the given)\b|$)/i.exec(sentence) ?? [];
    return nounsIn(yielded);
  }),
);

/** "Returns the matching customers with their customer_id", or "a list of cells along with the ID". */
function saysItYields(tool: Tool, { noun, sort }: IdParameter): boolean {
  const named = String.raw`\b${noun.join(" ")} (along )?(with (their|it|the) )?(${noun.at(-1)} )?${sort}\b`;
  return yieldsOf(tool).some(
    (nouns) => noun.length > 0 && nouns.includes(sort) && new RegExp(named).test(nouns.join(" ")),
  );
}

function resultFieldsOf(tool: Tool): Site[] {
  const results = outputSchemaOf(tool);
  return results ? sitesOf(results) : [];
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

/** Finds the look-ups that have any of these words, so that an ID is not compared with every tool. */
export type LookUps = (...words: string[]) => Tool[];

/** The parts of a text that could be a tool's name. The empty one stands for a name in another script. */
function nameRunsIn(text: string): string[] {
  return [...(text.match(/[\w-]+/g) ?? []), ""];
}

/** Set apart from the nouns in the same index. */
const asMention = (run: string): string => `@${run}`;

/** A look-up can yield an ID only if the ID's noun is among these, or the ID's description names the look-up. */
function wordsOfLookUp(tool: Tool): string[] {
  return [
    ...nameRunsIn(tool.name).slice(0, 1).map(asMention),
    ...nounsIn(tool.name),
    ...listingsOf(tool).flatMap(({ words }) => words),
    ...yieldsOf(tool).flat(),
    ...resultFieldsOf(tool).flatMap(({ name }) => nounsIn(name)),
  ];
}

export function indexedLookUps(lookUps: Tool[]): LookUps {
  return indexBy(lookUps, wordsOfLookUp);
}

/** The listings that yield an ID. */
export function sourcesOf(id: IdParameter, consumer: Tool, lookUps: LookUps): Listing[] {
  const sentences = sentencesAbout(id, consumer);
  const mentions = nameRunsIn(sentences.join(" ")).map(asMention);
  const usable = lookUps(...id.noun.slice(-1), ...mentions).filter((tool) => !requires(tool, id));
  const isStated = (tool: Tool): boolean =>
    resultFieldsOf(tool).some((field) => holdsId(field, tool, id)) ||
    (id.sort !== "name" && (isNamedAsSource(tool, sentences) || saysItYields(tool, id)));
  const stated = usable
    .filter((tool) => tool !== consumer && isStated(tool))
    .map((tool) => listingFor(tool, id, consumer));

  // Where a tool declares its results, they have had their say.
  const declaresResults = (tool: Tool): boolean => resultFieldsOf(tool).some(({ name }) => isIdName(name));
  const scored = usable
    .filter((tool) => id.sort !== "name" && !declaresResults(tool) && !isStated(tool))
    .flatMap(listingsOf)
    .map((listing) => ({ listing, fit: fitOfName(listing, id, consumer) }));
  const best = Math.max(fits.ofSomeParent, ...scored.map(({ fit }) => fit));
  return [...stated, ...scored.filter(({ fit }) => fit === best).map(({ listing }) => listing)];
}

/** The listing to use, of a tool that is known to yield the ID. */
export function listingFor(producer: Tool, id: IdParameter, consumer: Tool): Listing {
  return (
    listingsOf(producer).find((listing) => fitOfName(listing, id, consumer) > fits.otherKind) ?? plainListing(producer)
  );
}
