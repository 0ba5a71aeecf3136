import fc from "fast-check";
import type { JsonObject } from "../../base/json.js";
import { child } from "../../base/pointer.js";
import type { ParameterKind } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { isNumeric, mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import { isIdentityCheck, referencesOf } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import { argumentsThrough } from "../values.js";
import { askableSites, type HardRequest, type HardStrategy } from "./strategy.js";

const counts: [trigger: string, fewest: number, most: number][] = [
  ["few-calls", 2, 3],
  ["some-calls", 4, 7],
  ["many-calls", 8, 12],
];

/** The required parameter that tells one call from another. An ID does that best, and then a name. */
function identifyingSite(tool: WorldTool): Site | undefined {
  const kindOf = ({ path }: Site): ParameterKind => tool.parameter(path).kind;
  const isUser = ({ path }: Site): boolean =>
    tool.world.user !== undefined && tool.binding().parameters[path]?.ref === tool.world.user.record;
  const candidates = askableSites(tool).filter((site) => {
    const { holder, required, path, shape } = site;
    const namesSomething = mainType(shape) === "string" || (isNumeric(shape) && kindOf(site) === "id");
    if (holder?.site.path !== "" || !required || !namesSomething || allowedValues(shape) || isUser(site)) return false;
    return shape.pattern !== undefined || !tool.choices(shape, path).isBlind;
  });
  const names = ({ name }: Site): boolean => /name|path|title|key|email|city|location|query|url/i.test(name);
  const isCustomersSubject = ({ path }: Site): boolean =>
    tool.world.user !== undefined && tool.binding().parameters[path]?.ref === (tool.binding().record ?? "");
  return isIdentityCheck(tool)
    ? undefined
    : (candidates.find(isCustomersSubject) ??
        candidates.findLast((site) => kindOf(site) === "id") ??
        candidates.find(names) ??
        candidates[0]);
}

function requestOf(drawn: JsonObject[], key: string, count: number, fewest: number): HardRequest | undefined {
  const different = [...new Map(drawn.map((values) => [values[key], values])).values()].slice(0, count);
  const [asked, ...further] = different;
  return asked && different.length >= fewest ? { asked, further } : undefined;
}

/** A customer asks for one thing, and then for the same on another record. Not where two calls could then compete for one row. */
function asCustomers(request: HardRequest, key: string, tool: WorldTool): HardRequest {
  const { asked, further = [] } = request;
  const others = referencesOf({ tool, values: asked }).filter(
    ({ path, ref }) => path !== child("", key) && ref !== tool.world.user?.record,
  );
  if (others.length > 0) return request;
  return { asked, further: further.map((values) => ({ ...asked, [key]: values[key] ?? null })) };
}

/** Two to twelve calls to one tool, each about another record. */
export const severalCalls: HardStrategy = {
  name: "several-calls",
  weight: 3,
  hardships(tool) {
    const site = tool.facts.sequential ? undefined : identifyingSite(tool);
    if (!site) return [];
    return counts.map(([trigger, fewest, most]) => ({
      trigger,
      requests() {
        const bases = argumentsThrough(site, tool, "none");
        const drawn = bases && fc.array(bases, { minLength: 2 * most, maxLength: 2 * most });
        return (
          drawn &&
          fc
            .tuple(drawn, fc.integer({ min: fewest, max: most }))
            .map(([all, count]) => requestOf(all, site.name, count, fewest))
            .map((request) => (request && tool.world.user ? asCustomers(request, site.name, tool) : request))
        );
      },
    }));
  },
};
