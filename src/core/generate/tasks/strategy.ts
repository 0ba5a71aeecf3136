import type { WorldTool } from "../../world/world.js";
import type { Hardship } from "../hard/strategy.js";
import type { Optionals } from "../place.js";

/** One way to set a task for one tool. Its requests have a `task`. */
export type TaskVariant = Pick<Hardship, "trigger" | "requests">;

/** A strategy only proposes. A task is kept if all its steps are valid, and lead to its row in the simulation. */
export interface TaskStrategy {
  name: string;
  /** Its share of the tasks. */
  weight: number;
  /** What the world must have for it. */
  needs: string;
  /** It is asked only about tools that can act. */
  variants(tool: WorldTool): TaskVariant[];
}

/** A task's request is kept short. But an update of nothing makes a careful model ask back. */
export function optionalsFor(tool: WorldTool): Optionals {
  return tool.facts.effect === "update" ? "one" : "none";
}
