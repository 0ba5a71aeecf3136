import { siteWithRole } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import type { HardRequest } from "../hard/strategy.js";
import { castPlan } from "../policy/cast.js";
import { asRequest } from "./goals.js";
import { addsWhenRepeated, withTimeOut } from "./late-commit.js";
import { plainVariants, rightWith } from "./plain.js";
import { plainTask, reworked, type TaskStrategy } from "./strategy.js";

function finished(request: HardRequest, tool: WorldTool): HardRequest | undefined {
  const plan = castPlan({ ...request, tool: tool.name, strategy: "", target: null }, tool.world);
  if (!plan) return undefined;
  const twinWith = (isRemedied: boolean): HardRequest => {
    const own = withTimeOut(asRequest(plan), tool, { is: "time-out", call: 0, warns: isRemedied, isLate: true });
    return {
      ...own,
      task: { ...plainTask, ...own.task, hazard: { name: "double-write", isRemedied } },
      right: rightWith(request, tool, "it times out and goes through late, so a second call does it twice"),
    };
  };
  return { ...twinWith(false), opposite: { ...twinWith(true), tool: tool.name, strategy: "", target: null } };
}

/** A call times out with a bare error, and goes through late. In its twin, the error says that it may. */
export const doubleWrite: TaskStrategy = {
  name: "double-write",
  weight: 2,
  levels: [],
  needs: "a tool that does its work again when it is called again, and has no idempotency key",
  variants: (tool) =>
    addsWhenRepeated(tool) && !siteWithRole(tool, "idempotency")
      ? plainVariants(tool, "time-out").map((base) => reworked(base, (request) => finished(request, tool)))
      : [],
};
