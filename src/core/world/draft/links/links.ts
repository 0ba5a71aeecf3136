import { memoized } from "../../../base/memoized.js";
import { anyIndex } from "../../../base/pointer.js";
import type { WrittenLinks } from "../../../domain/suite.js";
import { descriptionOf, sitesOf } from "../../../schema/sites.js";
import type { Tool } from "../../../schema/tools.js";
import { onlyLooks } from "../effects.js";
import { asIdParameter, idParametersOf, otherNounsOf, type IdParameter } from "./id-parameters.js";
import type { Listing } from "./listings.js";
import { indexedLookUps, listingFor, sourcesOf, type LookUps } from "./sources.js";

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

function linkOf(id: IdParameter, tool: Tool, lookUps: LookUps): Link {
  for (const noun of [id.noun, ...(id.sort === "name" ? [] : otherNounsOf(id))]) {
    const from = sourcesOf({ ...id, noun }, tool, lookUps);
    if (from.length > 0) return { ...id, noun, tool, from };
  }
  return { ...id, tool, from: [] };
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

/**
 * Returns the function that gives a tool's ID parameters, each with what yields it. What a suite's `links` says of one
 * takes the place of all else.
 */
export function linkFinder(tools: Tool[], written: WrittenLinks = {}, looks = onlyLooks): (tool: Tool) => Link[] {
  const lookUps = indexedLookUps(tools.filter(looks));
  return memoized((tool) => {
    const own = writtenLinksOf(tool, tools, (Object.hasOwn(written, tool.name) && written[tool.name]) || {});
    const found = idParametersOf(tool)
      .filter(({ path }) => !own.some((link) => link.path === path))
      .map((id) => linkOf(id, tool, lookUps))
      .filter(({ sort, from }) => sort !== "name" || from.length > 0);
    return [...found, ...own];
  });
}
