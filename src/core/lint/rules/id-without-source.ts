import { isAlwaysRequired } from "../../schema/sites.js";
import { producersOf, statesSource } from "../../world/draft/links/links.js";
import type { LintRule } from "../rule.js";

export const idWithoutSource: LintRule = {
  id: "id-without-source",
  summary: "An ID does not say which tool produces it.",
  severity: "note",
  explains: ["invented"],
  check: (tool, { linksOf }) =>
    linksOf(tool)
      .filter((link) => link.from.length > 0 && isAlwaysRequired(link.site) && !statesSource(link))
      .map((link) => ({
        site: link.site,
        reason: "Nothing says where this ID comes from, so a model that lacks it makes one up.",
        change: `Add to the description: "From ${producersOf(link).join(" or ")}."`,
      })),
};
