import { indexBy } from "../../base/index-by.js";
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import { isIdName, lastWordOf, singular, wordsOf } from "../../base/names.js";
import { leavesOf, nameAt, valueAt } from "../../base/pointer.js";
import type { Request } from "../../domain/case.js";
import { sameValue } from "../../judge/same-value.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { mainType, shapesAt } from "../../schema/shapes.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { nounsIn } from "../../world/draft/links/subject.js";
import { isTextToReplace, languageOf } from "../../world/draft/meaning.js";
import { listsRecords, nounOf, updates } from "../../world/draft/purpose.js";
import { scalarsFor } from "../../world/draft/values/choices.js";
import { verbOf } from "../../world/draft/words.js";
import { requestedValuesOf } from "./requested-values.js";

/** What a stand-in must agree with. */
export interface Facts {
  /** The values that the record holds, by name. */
  values: JsonObject;
  /** Whether there is a record at all. There is none of the very thing that the request asks to create. */
  exists: boolean;
  /** Values that the request asks to set. A record that had them already would leave nothing to do. */
  newValues: Json[];
  /** The lists in a call that acts, by name. Its result tells of these, and of no others. */
  lists?: [name: string, items: Json[]][];
  /** Where several records are named, what is known of each. A list of records then has them all. */
  each?: Partial<Facts>[];
  /** The verb of the case's tool. */
  verb?: string;
}

export interface LookUp {
  tool: Tool;
  values: JsonObject;
}

/** The parameters that take one ID, by the kind of record. */
const idSitesByNoun = memoized((tools: Tool[]) => {
  const takesId = ({ name, holder, shape }: Site): boolean =>
    holder?.site.path === "" && isIdName(name) && mainType(shape) !== "array";
  const sites = tools.flatMap((tool) =>
    sitesOf(tool.schema).flatMap((site) => (takesId(site) ? [{ site, tool }] : [])),
  );
  return indexBy(sites, ({ site, tool }) => [singular(wordsOf(site.name).at(-2) ?? nounOf(tool) ?? "")]);
});

/** An ID for the kind of record that is looked up, in the form that the tools which take such an ID accept. */
function usableId(noun: string | undefined, tools: Tool[]): [string, Json][] {
  for (const { site } of noun === undefined ? [] : idSitesByNoun(tools)(noun)) {
    const [id] = scalarsFor(site.shape, site.name);
    if (id !== undefined) return [[site.name, id]];
  }
  return [];
}

/** What a record that answers the look-up must hold: its filters, and the text that it searches for as its name. */
function valuesLookedFor({ tool, values }: LookUp): [string, Json][] {
  return Object.entries(values).flatMap(([name, value]): [string, Json][] => {
    const isPaging = /\b(limit|page|offset|cursor|sort|order|direction|max|fields|after|before|include)$/.test(
      wordsOf(name).join(" "),
    );
    const isProgram = shapesAt(tool.schema, [name]).some((shape) => languageOf(name, shape));
    if (typeof value === "object" || isPaging || isProgram) return [];
    return [[/^(q|query|search|keywords?|terms?)$/.test(lastWordOf(name)) ? "name" : name, value]];
  });
}

/** In a case of several calls, a look-up is about the one that it has most in common with. */
function partConcerning({ values }: LookUp, request: Request): Request {
  const named = leavesOf(values).map(([, value]) => value);
  const shared = (asked: JsonObject): number =>
    leavesOf(asked).filter(([, value]) => named.some((own) => sameValue(own, value))).length;
  const closest = (request.further ?? []).reduce(
    (best, other) => (shared(other) > shared(best) ? other : best),
    request.asked ?? {},
  );
  return { ...request, asked: closest };
}

/** `list_refunds` beside `refund_order`, or `list_deployments` beside `deploy_service`. A row would say that it is done already. */
function listsDeedsOf(asked: Tool, lookUp: Tool): boolean {
  const [verb, noun] = [verbOf(asked.name), nounOf(lookUp)];
  if (!verb || !noun || !listsRecords(lookUp)) return false;
  const takesOne = sitesOf(asked.schema).some(({ name }) => wordsOf(name).map(singular).includes(noun));
  return !takesOne && new RegExp(`^${verb.replace(/e$/, "")}(e|ment|ing|ation|al)?$`).test(noun);
}

function activates(asked: Tool | undefined, others: [string, Json][]): boolean {
  const setsActive = others.some(([name, value]) => value === true && /^(is_?)?(active|enabled)$/i.test(name));
  return setsActive || /^(activate|enable)$/.test(verbOf(asked?.name ?? "") ?? "");
}

/** Records that go by their names: the `names` that a look-up is given, or each `entityName` of the request. */
function namedRecords({ tool, values }: LookUp, requested: [string, Json][]): Partial<Facts>[] | undefined {
  const lists = sitesOf(outputSchemaOf(tool) ?? { at: "" }).flatMap(({ name }) => nounsIn(name).slice(-1));
  const isKey = ([name]: [string, Json]): boolean => {
    const [kind = "", sort] = nounsIn(name).slice(-2);
    return sort === "name" && lists.includes(kind);
  };
  const names = Array.isArray(values.names) ? values.names : requested.filter(isKey).map(([, name]) => name);
  return names.length > 0 ? names.map((name) => ({ values: { name } })) : undefined;
}

export function factsOf(lookUp: LookUp, request: Request, tools: Tool[]): Facts {
  const testCase = partConcerning(lookUp, request);
  const asked = tools.find(({ name }) => name === testCase.tool);
  const { isNew, references, others } = requestedValuesOf(testCase, asked);
  const noun = nounOf(lookUp.tool);

  // An order must be worth what is to be refunded, and be in that currency.
  const money = (isNew ? [] : others).flatMap(([name, value]): [string, Json][] => {
    if (lastWordOf(name) === "currency") return [[name, value]];
    return /^amount/i.test(name) && asked && !updates(asked) ? [[name.replace(/^amount/i, "total"), value]] : [];
  });
  const textsToReplace = others.filter(([name]) => isTextToReplace(name)).map(([, text]) => text);
  const lookedFor = valuesLookedFor(lookUp);
  const looksForNewValue = lookedFor.some(([, value]) =>
    others.some(([, other]) => typeof other === "string" && sameValue(other, value)),
  );
  const hasStartingPoint = references.some(([name]) => /^(from|base|parent)\b/.test(wordsOf(name).join(" ")));
  const asksForStoredId = lookedFor.some(
    ([name, value]) => isIdName(name) && references.some(([, id]) => sameValue(id, value)),
  );
  const isAboutNewThing =
    isNew &&
    noun === (asked && nounOf(asked)) &&
    (looksForNewValue || !(hasStartingPoint || (asksForStoredId && !listsRecords(lookUp.tool))));

  const named = [...references, ...lookedFor];
  const hasItsId = named.some(([name]) => isIdName(name) && singular(wordsOf(name).at(-2) ?? noun ?? "") === noun);
  return {
    values: Object.fromEntries([
      ...(hasItsId ? [] : usableId(noun, tools)),
      ...references,
      ...money,
      ...(textsToReplace.length > 0 ? [["content", textsToReplace.join("\n")]] : []),
      ...lookedFor,
    ]),
    exists: !isAboutNewThing && !(asked && listsDeedsOf(asked, lookUp.tool)),
    each: namedRecords(lookUp, [...references, ...others]),
    newValues: [...others.map(([, value]) => value), ...(activates(asked, others) ? ["active", "ACTIVE"] : [])],
    verb: asked && verbOf(asked.name),
  };
}

/** What the result of a call that acts must agree with: the call itself. */
export function factsOfAction(values: JsonObject): Facts {
  const leaves = leavesOf(values);
  const listPaths = new Set(
    leaves.flatMap(([path]) => [...path.matchAll(/\/0(?=\/|$)/g)].map(({ index }) => path.slice(0, index))),
  );
  const lists = [...listPaths].map((path): [string, Json[]] => [nameAt(path), [valueAt(values, path) ?? []].flat()]);
  const inner = leaves.toReversed().map(([path, value]): [string, Json] => [nameAt(path), value]);
  const [, items] = lists.find(([, own]) => own.every(isObject)) ?? [];
  const each = items?.filter(isObject).map(factsOfAction);
  return {
    each,
    values: { message: "OK", ...Object.fromEntries(inner), ...values },
    lists,
    exists: true,
    newValues: [],
  };
}
