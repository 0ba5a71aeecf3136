import { isIdName } from "../../base/names.js";
import { isAlwaysRequired } from "../../schema/sites.js";
import { statesSource } from "../../world/draft/links/links.js";
import type { LintRule } from "../rule.js";

export const idWithoutProducer: LintRule = {
  id: "id-without-producer",
  summary: "No look-up is known to yield an ID.",
  severity: "note",
  explains: ["invented"],
  check: (tool, { linksOf }) =>
    linksOf(tool)
      .filter((link) => link.from.length === 0 && !statesSource(link))
      .filter(({ site }) => isIdName(site.name) && isAlwaysRequired(site))
      .map(({ site }) => ({
        site,
        reason: "No look-up is known to yield this ID, so a model that is given only a name must ask, or make one up.",
        change: "Name the tool that returns it in the description, or add one that finds such records.",
      })),
};
