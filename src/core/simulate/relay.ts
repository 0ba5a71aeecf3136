import { itemAt } from "../base/item-at.js";
import type { Json } from "../base/json.js";
import type { WorldCall } from "../world/calls.js";
import type { World } from "../world/world.js";
import { plannedErrorOf, withEvent } from "./events.js";
import type { Scene } from "./stage.js";
import { tablesOf } from "./tables.js";

/** Carries a call out, and gives its result. */
export type Execute = (call: WorldCall) => Promise<string>;

/** The user's real backend, behind the errors and the event that a task plans. It takes one call at a time. */
export interface Relay {
  execute: Execute;
  /** Lets a call that timed out go through, if it has not yet. */
  settle(): Promise<void>;
}

export function relayTo(execute: Execute, scene: Scene, world: World): Relay {
  const letThrough: WorldCall[] = [];
  const underWay = new Set<WorldCall>();
  // An event does not read what the backend answers, so `null` can stand for an answer that is still to come.
  function note(call: WorldCall): Json {
    underWay.delete(call);
    const error = plannedErrorOf(call, scene);
    if (!error) letThrough.push(call);
    return error ?? null;
  }
  const decide = withEvent(note, scene, tablesOf(scene, world));
  return {
    async execute(call) {
      if (scene.task?.event?.is === "time-out") underWay.add(call);
      const planned = decide(call);
      const results: string[] = [];
      for (const own of letThrough.splice(0)) results.push(await execute(own));
      return planned === null ? itemAt(results, 0) : JSON.stringify(planned);
    },
    async settle() {
      for (const call of underWay) await execute(call);
      underWay.clear();
    },
  };
}
