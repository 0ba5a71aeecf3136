import { isIdName, wordsOf } from "../../base/names.js";
import { anyIndex } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { fits } from "../../schema/validate/fits.js";
import { statedExamples } from "../../world/draft/stated.js";
import { scalarsFor } from "../../world/draft/values/choices.js";

/** Where this many kinds of ID in a set of tools are UUIDs, those that say nothing are taken to be too. */
const enoughUuids = 3;

function idSites({ schema }: Tool): Site[] {
  return sitesOf(schema).filter(
    ({ name, shape }) => isIdName(name) && mainType(shape) === "string" && !allowedValues(shape),
  );
}

const showsForm = ({ shape }: Site): boolean =>
  Boolean(shape.format ?? shape.pattern ?? shape.examples) || statedExamples(shape).length > 0;

/** A bare `id` is another thing in each tool. */
const kindOf = ({ name }: Site): string | undefined =>
  wordsOf(name).length > 1 ? wordsOf(name).join(" ").replace(/s$/, "") : undefined;

/** The tools, with an ID that one of them shows the form of asked for in that form by all. */
export function withSharedIds(tools: Tool[]): Tool[] {
  const models = tools.flatMap(idSites).filter((site) => showsForm(site) && kindOf(site));
  const firstOfKind = new Map(models.toReversed().map((site) => [kindOf(site), site]));
  const uuids = models.filter(({ shape }) => shape.format === "uuid");
  const usual = new Set(uuids.map(kindOf)).size >= enoughUuids ? uuids[0] : undefined;
  return tools.map((tool) => {
    const borrowed = idSites(tool).flatMap((site) => {
      const model = showsForm(site) ? undefined : (firstOfKind.get(kindOf(site)) ?? usual);
      const ids = model ? scalarsFor(model.shape, model.name).filter((id) => fits(site.shape, id)) : [];
      return ids.length > 0 ? [[anyIndex(site.path), ids] as const] : [];
    });
    return borrowed.length > 0 ? { ...tool, values: { ...Object.fromEntries(borrowed), ...tool.values } } : tool;
  });
}
