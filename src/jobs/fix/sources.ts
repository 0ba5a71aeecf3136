import { anyIndex } from "../../core/base/pointer.js";
import { isProperty } from "../../core/schema/sites.js";
import type { Declarations } from "../../core/world/declared.js";
import { worldOf } from "../../core/world/describe.js";
import { toolNamed } from "../../core/world/world.js";
import { editSites, withSentence, type Edit } from "./proposal.js";

/** The edit that tasks can test. It touches only the tools that failed. */
export function sourceEdit(failing: Set<string>, declarations: Declarations): Edit {
  return {
    id: "name-id-sources",
    title: "Say which tool yields each ID, and never to construct one",
    apply(proposal) {
      const world = worldOf(proposal.tools, declarations);
      return editSites((site, _, { name }) => {
        const parameters = failing.has(name) && isProperty(site) ? toolNamed(world, name).binding().parameters : {};
        // A list of IDs is described where the list is.
        const from = (parameters[`${anyIndex(site.path)}/*`] ?? parameters[anyIndex(site.path)])?.from ?? [];
        if (from.length === 0) return undefined;
        const sentence = `Unless the user gives it, call ${from.join(" or ")} first, and copy it from the result that matches. Never construct one.`;
        return { description: withSentence(site.shape.description, sentence) };
      })(proposal);
    },
  };
}
