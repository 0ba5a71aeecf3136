import { mainType } from "../schema/shapes.js";
import { sitesOf, type Site } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { isExact, languageOf } from "../world/draft/meaning.js";
import { parametersOf } from "./rule.js";

/** From the tool through which a model can do most to the one through which it can do least. */
export const rungs = ["free-form program", "structured request", "parameterized task", "fixed action"] as const;
export type Rung = (typeof rungs)[number];

/** Whether a model composes part of the request here, and does not just fill in a value. */
function takesRequest({ name, shape }: Site): boolean {
  const isOpenObject = mainType(shape) === "object" && !shape.properties?.size;
  const isQuery = /^(query|filter|pipeline|selector|where|q)$|(Selector|_query)$/.test(name) && !isExact(name, shape);
  const choosesAction = /^(method|action|operation|command)$/.test(name) && shape.enum !== undefined;
  return isOpenObject || isQuery || choosesAction;
}

export function rungOf(tool: Tool): Rung {
  const sites = sitesOf(tool.schema).filter(({ holder }) => holder);
  if (sites.some(({ name, shape }) => languageOf(name, shape))) return "free-form program";
  if (parametersOf(tool).length === 0) return "fixed action";
  return sites.some(takesRequest) ? "structured request" : "parameterized task";
}
