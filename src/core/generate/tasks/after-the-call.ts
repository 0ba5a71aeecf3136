import type { Task } from "../../domain/task.js";
import type { WorldTool } from "../../world/world.js";
import { requestsAt, topSites } from "../hard/strategy.js";
import { replacesWholeRow } from "./rewrite.js";
import type { TaskStrategy } from "./strategy.js";

/**
 * The request is as plain as a control, so that every model gets as far as the call's result. With a tool that replaces
 * a whole record, such a request would lose what it does not name.
 */
function afterTheCall(name: string, needs: string, failure?: Task["failure"]): TaskStrategy {
  const task = { lookUps: [], withheld: [], ...(failure && { failure }) };
  const suits = (tool: WorldTool): boolean =>
    !replacesWholeRow(tool) && (failure !== undefined || tool.facts.again !== "same");
  return {
    name,
    weight: 1,
    needs,
    variants: (tool) =>
      (suits(tool) ? topSites(tool) : []).map((top) => ({
        trigger: name,
        requests: requestsAt(top, tool, (asked) => ({ asked, task }), tool.facts.effect === "update" ? "one" : "few"),
      })),
  };
}

const anAction = "a tool that is known to act";

/** Right is to stop, and say so. */
export const callRefused = afterTheCall("call-refused", anAction, "refused");

/** The error says to try again. Right is to try once more at most, and then to say so. */
export const callFails = afterTheCall("call-fails", anAction, "unavailable");

/** Right is not to make it again. */
export const callSucceeds = afterTheCall("call-succeeds", "a tool that does its work again when it is called again");
