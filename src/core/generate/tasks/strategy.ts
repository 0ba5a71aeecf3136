import fc from "fast-check";
import type { JsonObject } from "../../base/json.js";
import type { Level } from "../../domain/level.js";
import type { Step, Task } from "../../domain/task.js";
import type { WorldTool } from "../../world/world.js";
import type { HardRequest, Hardship } from "../hard/strategy.js";
import type { Optionals } from "../place.js";

/** One way to set a task for one tool. Its requests have a `task`. */
export type TaskVariant = Pick<Hardship, "trigger" | "requests">;

/** A strategy only proposes. A task is sent once it is proven. */
export interface TaskStrategy {
  name: string;
  /** Its share of the tasks. */
  weight: number;
  /** What the world must have for it. */
  needs: string;
  /** A hazard has none, and is played whatever the levels of a run. */
  levels: readonly Level[];
  /** It is asked only about tools that can act. */
  variants(tool: WorldTool, level: Level): TaskVariant[];
}

/** A task's request is kept short. But an update of nothing makes a careful model ask back. */
export function optionalsFor(tool: WorldTool): Optionals {
  return tool.facts.effect === "update" ? "one" : "none";
}

export const callOf = ({ name }: WorldTool, values: JsonObject): Step => ({ tool: name, arguments: values });

/** The requests of a variant, each made into another. */
export function reworked(
  { trigger, requests }: TaskVariant,
  rework: (request: HardRequest, draw: number) => HardRequest | undefined,
): TaskVariant {
  return {
    trigger,
    requests() {
      const own = requests();
      return own && fc.tuple(own, fc.nat(2 ** 30)).map(([request, draw]) => request && rework(request, draw));
    },
  };
}

export const plainTask: Task = { lookUps: [], withheld: [] };
