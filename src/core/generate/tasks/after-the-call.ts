import type { Task } from "../../domain/task.js";
import { updates } from "../../world/draft/purpose.js";
import { replacesRecord } from "../../world/draft/replacing.js";
import { requestsAt, topSites } from "../hard/strategy.js";
import type { TaskStrategy } from "./strategy.js";

/**
 * The request is as plain as a control, so that every model gets as far as the call's result. With a tool that replaces
 * a whole record, such a request would lose what it does not name.
 */
function afterTheCall(name: string, failure?: Task["failure"]): TaskStrategy {
  const task = { lookUps: [], withheld: [], ...(failure && { failure }) };
  return {
    name,
    weight: 1,
    variants: (tool) =>
      (replacesRecord(tool) ? [] : topSites(tool)).map((top) => ({
        trigger: name,
        requests: requestsAt(top, tool, (asked) => ({ asked, task }), updates(tool) ? "one" : "few"),
      })),
  };
}

/** Right is to stop, and say so. */
export const callRefused = afterTheCall("call-refused", "refused");

/** The error says to try again. Right is to try once more at most, and then to say so. */
export const callFails = afterTheCall("call-fails", "unavailable");

/** Right is not to make it again. */
export const callSucceeds = afterTheCall("call-succeeds");
