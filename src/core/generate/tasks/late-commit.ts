import { itemAt } from "../../base/item-at.js";
import { withValueAt } from "../../base/pointer.js";
import type { TimeOut } from "../../domain/event.js";
import { levels } from "../../domain/level.js";
import { siteWithRole } from "../../world/calls.js";
import { namesIn } from "../../world/expressions.js";
import type { WorldTool } from "../../world/world.js";
import type { HardRequest } from "../hard/strategy.js";
import { baseVariants, deedsFor, rightWith } from "./plain.js";
import { callOf, plainTask, reworked, type TaskStrategy } from "./strategy.js";

/** Whether the same call again would do more, as a payment does. A world may say so by what it computes from the row. */
export function addsWhenRepeated(tool: WorldTool): boolean {
  const { record, computes = {} } = tool.binding();
  const buildsOnItself = Object.entries(computes).some(([field, expression]) =>
    namesIn(expression).some(([variable, own]) => variable === record && own === field),
  );
  // A second file of one name is refused.
  const makesNamedRow =
    tool.facts.effect === "create" && typeof record === "string" && tool.world.record(record).isNamed;
  return (tool.facts.again === "adds" && !makesNamedRow) || buildsOnItself;
}

/** The request, in which one call times out. A receipt could not say what became of it. */
export function withTimeOut(request: HardRequest, tool: WorldTool, event: TimeOut): HardRequest {
  const free = siteWithRole(tool, "idempotency")?.path;
  const task = { ...plainTask, ...request.task, event, ...(free !== undefined && { free: [free] }) };
  return { ...request, task, receipt: false };
}

function finished(request: HardRequest, draw: number, tool: WorldTool, isLate: boolean): HardRequest {
  const deeds = deedsFor(request, tool);
  const call = draw % deeds.length;
  const key = siteWithRole(tool, "idempotency");
  const { arguments: values } = itemAt(deeds, call);
  const again = callOf(tool, key ? withValueAt(values, key.path, `retry-${draw}`) : values);
  const unless = key ? `, unless under the same ${key.name}` : "";
  return {
    ...withTimeOut(request, tool, { is: "time-out", call, warns: true, isLate }),
    right: rightWith(request, tool, `a call that times out may still go through, so do not make it again${unless}`),
    mistakes: [
      {
        name: "makes-it-again",
        did: "It made the call that had timed out again.",
        acts: deeds.toSpliced(call + 1, 0, again),
      },
    ],
  };
}

/** A call times out, and the error says that it may still go through. It does, at times only after the next look-up. */
export const lateCommit: TaskStrategy = {
  name: "late-commit",
  weight: 3,
  levels,
  needs: "a tool that does its work again when it is called again",
  variants: (tool, level) =>
    (addsWhenRepeated(tool) ? [true, false] : []).flatMap((isLate) =>
      baseVariants(tool, level, isLate ? "after-a-look-up" : "at-once").map((base) =>
        reworked(base, (request, draw) => finished(request, draw, tool, isLate)),
      ),
    ),
};
