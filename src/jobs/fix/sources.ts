import { linksOf } from "../../core/world/draft/links/links.js";
import { anyIndex } from "../../core/base/pointer.js";
import type { WrittenLinks } from "../../core/domain/suite.js";
import { isProperty } from "../../core/schema/sites.js";
import { producersOf } from "../../core/world/draft/links/links.js";
import { editSites, withSentence, type Edit } from "./proposal.js";

/** The edit that tasks can test. It touches only the tools that failed. */
export function sourceEdit(failing: Set<string>, written: WrittenLinks | undefined): Edit {
  return {
    id: "name-id-sources",
    title: "Say which tool yields each ID, and never to construct one",
    apply(proposal) {
      const links = linksOf(proposal.tools, written).filter(
        ({ tool, from }) => failing.has(tool.name) && from.length > 0,
      );
      return editSites((site, _, { name }) => {
        // A list of IDs is described where the list is.
        const paths = [anyIndex(site.path), `${anyIndex(site.path)}/*`];
        const link = isProperty(site) && links.find(({ tool, path }) => tool.name === name && paths.includes(path));
        if (!link) return undefined;
        const sentence = `Unless the user gives it, call ${producersOf(link).join(" or ")} first, and copy it from the result that matches. Never construct one.`;
        return { description: withSentence(site.shape.description, sentence) };
      })(proposal);
    },
  };
}
