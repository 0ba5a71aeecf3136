import type { JsonObject } from "../../../base/json.js";
import { memoized } from "../../../base/memoized.js";
import { lastWordOf } from "../../../base/names.js";
import { withValueAt } from "../../../base/pointer.js";
import { allowedValues } from "../../../schema/schema.js";
import { sitesOf } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { listsRecords } from "../purpose.js";
import { endsInNoun, nounsIn, subjectOf, type Subject } from "./subject.js";

/** A way to look records up. A tool with a `method` or a type filter has several. */
export interface Listing extends Subject {
  tool: Tool;
  /** The arguments that choose it. */
  chosenBy: JsonObject;
}

export function plainListing(tool: Tool): Listing {
  return { tool, ...subjectOf(tool.name), chosenBy: {} };
}

/** `method: "list_workflows"`, or `type: "page"` on a search for anything. */
function chosenListings(tool: Tool): Listing[] {
  const searchesAnything = lastWordOf(tool.name) === "search";
  return sitesOf(tool.schema).flatMap(({ name, path, shape }) =>
    (allowedValues(shape) ?? []).flatMap((value): Listing[] => {
      if (typeof value !== "string") return [];
      const chosen = { tool, prefix: nounsIn(tool.name), chosenBy: withValueAt({}, path, value) };
      if (/^(method|action|operation)$/.test(name) && listsRecords({ name: value }))
        return [{ ...chosen, words: subjectOf(value).words }];
      return searchesAnything && /^(type|kind|object|value)$/.test(name) ? [{ ...chosen, words: nounsIn(value) }] : [];
    }),
  );
}

/** "List KV namespaces in your account" says more than `get_kvs` does. */
function describedListing(tool: Tool): Listing[] {
  const listed = /^Lists? (?:all )?(?:the )?((?:\w+ ){0,2}\w+s)(?= in | from | for |\.|$)/.exec(
    tool.description ?? "",
  )?.[1];
  const [own, words] = [plainListing(tool), nounsIn(listed ?? "")];
  return listed && !endsInNoun(words, own.words) ? [{ ...own, words }] : [];
}

export function findsByName({ schema }: Tool): boolean {
  return sitesOf(schema).some(({ name }) => /^(name|username|email|title|phone)$/.test(lastWordOf(name)));
}

/** The ways in which a tool gives records to someone who does not know their IDs. */
export const listingsOf = memoized((tool: Tool): Listing[] => {
  const chosen = chosenListings(tool);
  if (chosen.length > 0) return chosen;
  if (listsRecords(tool)) return [plainListing(tool), ...describedListing(tool)];
  return findsByName(tool) ? [plainListing(tool)] : [];
});
