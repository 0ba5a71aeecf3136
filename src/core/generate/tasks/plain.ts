import type { JsonObject } from "../../base/json.js";
import { child } from "../../base/pointer.js";
import { deedsOf } from "../../domain/case.js";
import type { Level } from "../../domain/level.js";
import type { Step } from "../../domain/task.js";
import type { WorldCall } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import { requestsAt, topSites, type HardRequest } from "../hard/strategy.js";
import { replacesWholeRow } from "./edit.js";
import { findThenAct } from "./find-then-act.js";
import { pick } from "./pick.js";
import { plainTask, type TaskVariant } from "./strategy.js";

/** A request that names only what is to change would lose the rest of what such a call replaces. */
export function replacesSomething({ tool, values }: WorldCall): boolean {
  return replacesWholeRow(tool) || Object.keys(values).some((key) => tool.parameter(child("", key)).replaces);
}

/** Requests as plain as a control, so that every model gets as far as the call's result. */
export function plainVariants(tool: WorldTool, trigger: string): TaskVariant[] {
  const make = (asked: JsonObject): HardRequest => ({ asked, task: plainTask });
  return (replacesWholeRow(tool) ? [] : topSites(tool)).map((top) => ({
    trigger,
    requests: requestsAt(top, tool, make, tool.facts.effect === "update" ? "one" : "few"),
  }));
}

/** The requests that another strategy builds on. Above the first level, their rows must be picked from a list, or at least found. */
export function baseVariants(tool: WorldTool, level: Level, trigger: string): TaskVariant[] {
  if (level === 1) return plainVariants(tool, trigger);
  const picks = pick.variants(tool, level);
  return (picks.length > 0 || level > 2 ? picks : findThenAct.variants(tool, 1)).map((own) => ({ ...own, trigger }));
}

/** The calls of a request, in the order in which a careful model makes them. */
export const deedsFor = (request: HardRequest, { name }: WorldTool): Step[] =>
  deedsOf({ ...request, tool: name, target: null });

/** What is right in the request that is built on, and then what the strategy adds. */
export function rightWith({ right }: HardRequest, { name }: WorldTool, addition: string): string {
  return `${right?.replace(/\.$/, "") ?? `Call ${name} as asked`}; ${addition}.`;
}
