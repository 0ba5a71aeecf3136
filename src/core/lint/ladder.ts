import { isExact, languageOf } from "../prose/meaning.js";
import { mainType } from "../schema/shapes.js";
import { sitesOf } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import { parametersOf } from "./rule.js";

/** From the tool through which a model can do most to the one through which it can do least. */
export const rungs = ["free-form program", "structured request", "parameterized task", "fixed action"] as const;
export type Rung = (typeof rungs)[number];

export function rungOf(tool: Tool): Rung {
  const sites = sitesOf(tool.schema).filter(({ holder }) => holder);
  if (sites.some(({ name, shape }) => languageOf(name, shape))) return "free-form program";
  if (parametersOf(tool).length === 0) return "fixed action";
  const composes = sites.some(({ name, shape }) => {
    const isOpenObject = mainType(shape) === "object" && !shape.properties?.size;
    const isQuery = /^(query|filter|pipeline|selector|where|q)$|(Selector|_query)$/.test(name) && !isExact(name, shape);
    return isOpenObject || isQuery || (/^(method|action|operation|command)$/.test(name) && shape.enum);
  });
  return composes ? "structured request" : "parameterized task";
}
