import { groupBy } from "../../base/group-by.js";
import { isWithin } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { descriptionOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { valuesAt } from "../values.js";
import { askableSites, asking, requestsAt, topSites, type Hardship, type HardStrategy } from "./strategy.js";

const listLengths = [8, 16, 30];

/** A rule across a list's items, which items that are drawn one by one would break. */
const bindsItems = /\b(sequential|consecutive|(at most|only) one|max(imum)? (1|one))\b/i;

/** The items of a list take its branches in turn. */
function longLists(list: Site, tool: Tool): Hardship[] {
  const branches = askableSites(tool).filter(({ holder }) => holder?.site === list && !list.shape.prefixItems);
  if (branches.length === 0 || branches.some(({ shape }) => allowedValues(shape) || mainType(shape) === "boolean"))
    return [];
  if (askableSites(tool).some((site) => isWithin(site.path, list.path) && bindsItems.test(descriptionOf(site))))
    return [];
  const ofObjects = branches.some(({ shape }) => mainType(shape) === "object");
  const lengths = new Set(
    listLengths.map((length) => Math.min(length, list.shape.maxItems ?? Infinity)).filter((length) => length >= 8),
  );
  return [...lengths].slice(0, ofObjects ? 3 : 1).map((length) => ({
    trigger: ofObjects ? `${length}-objects` : "long-list",
    path: list.path,
    requests: requestsAt(list, tool, (base, draw) => {
      const perBranch = branches.map((branch) => valuesAt(branch, tool, length, draw));
      const items = Array.from({ length }, (_, round) =>
        perBranch.flatMap((values) => values.slice(round, round + 1)),
      ).flat();
      if (items.length < 8) return undefined;
      return {
        ...asking(base, list.path, items.slice(0, length), { listed: true }),
        remark: "Send it all in one call.",
      };
    }),
  }));
}

function unionBranches(tool: Tool): Hardship[] {
  const objects = [...topSites(tool), ...askableSites(tool)].filter(({ shape }) => shape.properties?.size);
  return groupBy(objects, ({ path, schema }) => `${path} ${schema.at}`)
    .filter((branches) => branches.length > 1)
    .flatMap((branches) =>
      branches.map((site, index) => ({
        trigger: `branch-${index + 1}`,
        path: site.path,
        requests: requestsAt(site, tool, (asked) => ({ asked })),
      })),
    );
}

function allOptionals(tool: Tool): Hardship[] {
  return topSites(tool).flatMap((top) => {
    const required = top.shape.required?.length ?? 0;
    const requests = requestsAt(
      top,
      tool,
      (asked) => (Object.keys(asked).length >= required + 2 ? { asked } : undefined),
      "all",
    );
    return (top.shape.properties?.size ?? 0) >= required + 2 ? [{ trigger: "all-optionals", requests }] : [];
  });
}

/** Long lists, each branch of a union, and every optional value at once. */
export const bigStructure: HardStrategy = {
  name: "big-structure",
  weight: 4,
  hardships: (tool) => [
    ...askableSites(tool)
      .filter(({ shape }) => mainType(shape) === "array")
      .flatMap((list) => longLists(list, tool)),
    ...allOptionals(tool),
    ...unionBranches(tool),
  ],
};
