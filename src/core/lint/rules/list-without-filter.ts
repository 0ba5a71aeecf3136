import { isIdName } from "../../base/names.js";
import type { Site } from "../../schema/sites.js";
import { onlyLooks } from "../../world/draft/effects.js";
import { pagingRoleOf } from "../../world/draft/paging.js";
import { listsRecords } from "../../world/draft/purpose.js";
import { parametersOf, type LintRule } from "../rule.js";

export const listWithoutFilter: LintRule = {
  id: "list-without-filter",
  summary: "A list has pages, and no way to filter or sort it.",
  severity: "note",
  explains: ["wrong-record"],
  check(tool) {
    const parameters = parametersOf(tool);
    const isPaging = ({ name, shape }: Site): boolean => pagingRoleOf(name, shape) !== undefined;
    const hasPages = parameters.some((site) => isPaging(site) && pagingRoleOf(site.name, site.shape) !== "limit");
    const saysOnlyWhere = (site: Site): boolean => isPaging(site) || (site.required && isIdName(site.name));
    if (!hasPages || !onlyLooks(tool) || !listsRecords(tool) || !parameters.every(saysOnlyWhere)) return [];
    return [
      {
        reason: "To find the cheapest row, or all that fit, a model must read every page and compare by eye.",
        change: "Add filters for what users ask by, and a sort.",
      },
    ];
  },
};
