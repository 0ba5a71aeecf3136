import { distinct } from "../base/json.js";
import { memoized } from "../base/memoized.js";
import { anyIndex, isWithin, leavesOf, parentOf } from "../base/pointer.js";
import { targetsOf, type Plan } from "../domain/case.js";
import { isContainer } from "../schema/shapes.js";
import type { WorldTool } from "../world/world.js";
import { leastArgumentsOf } from "./prerequisites.js";

/** Whether nothing says what a place is for, so that any value there may be nonsense. */
function isBlindAt(path: string, tool: WorldTool): boolean {
  const isGiven = (at: string): boolean =>
    at !== "" && (tool.declaredValues(at) !== undefined || isGiven(parentOf(at)));
  const { shapes, role } = tool.parameter(anyIndex(path));
  return (
    role !== "cursor" &&
    !isGiven(path) &&
    shapes.every((shape) => !isContainer(shape) && tool.choices(shape, path).isBlind)
  );
}

/** The places of a request whose values were made up blindly. */
export function blindPathsOf(
  { asked, notes = {}, target, also }: Pick<Plan, "asked" | "notes" | "target" | "also">,
  tool: WorldTool,
): string[] {
  const isMeant = (path: string): boolean =>
    notes[path] !== undefined || targetsOf({ target, also }).some((own) => isWithin(path, own.path));
  const paths = leavesOf(asked).flatMap(([path, value]) =>
    typeof value === "object" || isMeant(path) ? [] : [anyIndex(path)],
  );
  return distinct(paths).filter((path) => isBlindAt(path, tool));
}

/** The places that every call to a tool must fill blindly. */
export const alwaysBlindOf = memoized((tool: WorldTool): string[] =>
  blindPathsOf({ asked: leastArgumentsOf(tool), target: null }, tool),
);
