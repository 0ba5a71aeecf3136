import { groupBy } from "../../base/group-by.js";
import { child, isWithin, parentOf } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import { valuesAt } from "../values.js";
import { askableSites, asking, requestsAt, topSites, type Hardship, type HardStrategy } from "./strategy.js";

const listLengths = [8, 16, 30];

/** The items of a list take its branches in turn. */
function longLists(list: Site, tool: WorldTool): Hardship[] {
  const branches = askableSites(tool).filter(({ holder }) => holder?.site === list && !list.shape.prefixItems);
  if (branches.length === 0 || branches.some(({ shape }) => allowedValues(shape) || mainType(shape) === "boolean"))
    return [];
  if (askableSites(tool).some((site) => isWithin(site.path, list.path) && tool.parameter(site.path).interdependent))
    return [];
  // Two lists that pair would both have to be long.
  const isOtherList = ({ path, shape, required }: Site): boolean =>
    required && path !== list.path && parentOf(path) === parentOf(list.path) && mainType(shape) === "array";
  const isOfIds = ({ path }: Site): boolean => tool.parameter(child(path, 0)).kind === "id";
  if (isOfIds(list) && askableSites(tool).filter(isOtherList).some(isOfIds)) return [];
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

function unionBranches(tool: WorldTool): Hardship[] {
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

function allOptionals(tool: WorldTool): Hardship[] {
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
