import type { Json, JsonObject } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import { isIdName, lastWordOf, squash } from "../../base/names.js";
import { leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { Step } from "../../domain/task.js";
import { mainType } from "../../schema/shapes.js";
import { isProperty, sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { holderNameOf, isAlwaysRequired } from "../../world/draft/links/id-parameters.js";

/** A tool's own parameters, also where one object wraps them all. */
export const parametersOf = memoized(({ schema }: Tool): Site[] =>
  sitesOf(schema).filter((site) => isProperty(site) && !holderNameOf(site) && !/\/\d+\//.test(site.path)),
);

export function isQuery({ name, shape }: Site): boolean {
  return mainType(shape) === "string" && /^(q|query|search|keywords?|terms?)$/.test(lastWordOf(name));
}

/** Such a value says where to look, even if the look-up can do without it. */
function saysWhere(site: Site): boolean {
  return isAlwaysRequired(site) || isIdName(site.name) || /^(owner|repo|org|namespace|path)$|number$/i.test(site.name);
}

/** A look-up with the `given` arguments, and with those values of the request that it needs. */
export function lookUpOf(tool: Tool, stated: JsonObject, given: [path: string, value: Json][]): Step {
  const known = new Map(leavesOf(stated).map(([path, value]) => [squash(nameAt(path)), value]));
  const needed = parametersOf(tool).flatMap((site): [string, Json][] => {
    if (mainType(site.shape) === "object") return isAlwaysRequired(site) ? [[site.path, {}]] : [];
    const value = known.get(squash(site.name));
    return value !== undefined && saysWhere(site) ? [[site.path, value]] : [];
  });
  const put = (values: JsonObject, [path, value]: [string, Json]): JsonObject =>
    path === "" || (typeof value === "object" && valueAt(values, path)) ? values : withValueAt(values, path, value);
  return { tool: tool.name, arguments: [...needed, ...given].reduce(put, {}) };
}
