import { indexBy } from "../../base/index-by.js";
import { memoized } from "../../base/memoized.js";
import type { Tool } from "../../schema/tools.js";
import { effectOfTool } from "../../world/draft/effects.js";
import { listingsOf, type Listing } from "../../world/draft/links/listings.js";
import { endsInNoun, subjectOf } from "../../world/draft/links/subject.js";

// What a task needs to know of the other tools is found by its noun, so that no task looks at every tool.

const toolsByWord = memoized((tools: Tool[]) => indexBy(tools, ({ name }) => subjectOf(name).words));
const listingsByWord = memoized((tools: Tool[]) => indexBy(tools.flatMap(listingsOf), ({ words }) => words));

/** The tools with this effect, whose subject has any of these words. */
export function toolsAbout(words: string[], effect: "reads" | "acts", tools: Tool[]): Tool[] {
  return toolsByWord(tools)(...words).filter((tool) => effectOfTool(tool) === effect);
}

/** Every listing of this kind of record. */
export function listingsOfKind(noun: string[], tools: Tool[]): Listing[] {
  return listingsByWord(tools)(...noun.slice(-1)).filter(({ words }) => endsInNoun(words, noun));
}
