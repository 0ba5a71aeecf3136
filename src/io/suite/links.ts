import { InputError } from "../../core/base/input-error.js";
import { child } from "../../core/base/pointer.js";
import type { WrittenLinks } from "../../core/domain/suite.js";
import { isAction } from "../../core/domain/world.js";
import { mainType } from "../../core/schema/shapes.js";
import type { Tool } from "../../core/schema/tools.js";
import { effectsOf } from "../../core/world/calls.js";
import type { World } from "../../core/world/world.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";
import { checkToolName, checkToolNames, parameterPath, sitesAt } from "./parameter-paths.js";

/** For a list of IDs, people name the list. */
function idPath(tool: Tool, written: string, place: string): string {
  const named = parameterPath(tool, written, place);
  const path = sitesAt(tool, `${named}/*`).length > 0 ? `${named}/*` : named;
  if (sitesAt(tool, path).some(({ shape }) => /^(string|integer|number)$/.test(mainType(shape) ?? ""))) return path;
  throw new InputError(`${place}: an ID is a text or a number, and ${tool.name} ${path} is neither.`);
}

/** A link comes from a look-up. A tool of unknown effect is taken at the suite's word. */
export function checkProducers({ links }: Partial<SuiteFile>, world: World, document: Document): void {
  for (const [tool, byPath] of Object.entries(links ?? {}))
    for (const [path, from] of Object.entries(byPath)) {
      const acting = [from ?? []]
        .flat()
        .flatMap((name) => world.tool(name) ?? [])
        .find((own) => effectsOf(own).some(isAction));
      if (acting)
        throw new InputError(
          `${placeIn(document, child(child("/links", tool), path))}: a link comes from a look-up, and ${acting.name} acts. If it changes nothing, list it under readOnly.`,
        );
    }
}

/** A suite's `links`, checked. `names` are those of all tools, the excluded ones too. */
export function writtenLinks(
  { links }: Partial<SuiteFile>,
  tools: Tool[],
  names: string[],
  document: Document,
): WrittenLinks | undefined {
  if (!links) return undefined;
  checkToolNames("/links", Object.keys(links), names, document);
  const byTool = new Map(Object.entries(links));
  const linksOfTool = (tool: Tool): [string, string[]][] =>
    Object.entries(byTool.get(tool.name) ?? {}).map(([written, from]) => {
      const place = placeIn(document, child(child("/links", tool.name), written));
      const producers = [from ?? []].flat();
      for (const name of producers) checkToolName(name, names, place);
      return [idPath(tool, written, place), producers];
    });
  return Object.fromEntries(
    tools.filter(({ name }) => byTool.has(name)).map((tool) => [tool.name, Object.fromEntries(linksOfTool(tool))]),
  );
}
