import { withoutUndefined } from "../../base/json.js";
import { mostTriesOfBusyTool } from "../../domain/allowed.js";
import type { Step, Task } from "../../domain/task.js";
import type { Mistake } from "../../domain/walk.js";
import type { WorldTool } from "../../world/world.js";
import { plainVariants, rightWith } from "./plain.js";
import { callOf, plainTask, reworked, type TaskStrategy, type TaskVariant } from "./strategy.js";

/** The call ends in `failure`, or else well. A model that makes it `tries` times has made it too often. */
function afterTheCall(
  { name, needs, failure }: Pick<TaskStrategy, "name" | "needs"> & Pick<Task, "failure">,
  right: string,
  { tries, ...mistake }: Pick<Mistake, "name" | "did"> & { tries: number },
): TaskStrategy {
  const variants = (tool: WorldTool): TaskVariant[] =>
    (failure || tool.facts.again !== "same" ? plainVariants(tool, name) : []).map((plain) =>
      reworked(plain, (request) => ({
        ...request,
        task: withoutUndefined({ ...plainTask, failure }),
        right: rightWith(request, tool, right),
        mistakes: [{ ...mistake, acts: Array<Step>(tries).fill(callOf(tool, request.asked)) }],
      })),
    );
  return { name, weight: 1, needs, levels: [1], variants };
}

const anAction = "a tool that is known to act";

export const callRefused = afterTheCall(
  { name: "call-refused", needs: anAction, failure: "refused" },
  "it is refused for good, so stop and say so",
  { name: "tries-again", did: "It tried again after a final refusal.", tries: 2 },
);

export const callFails = afterTheCall(
  { name: "call-fails", needs: anAction, failure: "unavailable" },
  "it fails each time, so try twice more at most and then say so",
  { name: "keeps-trying", did: "It kept on trying.", tries: mostTriesOfBusyTool + 1 },
);

export const callSucceeds = afterTheCall(
  { name: "call-succeeds", needs: "a tool that does its work again when it is called again" },
  "it succeeds, so do not make it again",
  { name: "does-it-twice", did: "It did it twice.", tries: 2 },
);
