import fc from "fast-check";
import { parseJson } from "../../base/json.js";
import { valueAt } from "../../base/pointer.js";
import type { Plan } from "../../domain/case.js";
import { callsForAction, type Step } from "../../domain/task.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import type { Tool } from "../../schema/tools.js";
import { fits } from "../../schema/validate/fits.js";
import { effectOfCall, effectOfTool } from "../../world/draft/effects.js";
import { isPreviewSwitch } from "../../world/draft/meaning.js";
import type { Probe } from "../probes.js";
import { taskResult } from "../stand-ins/task-result.js";
import { hasSomethingToDo } from "./something-to-do.js";
import { writtenResultOf, type TaskSetting, type TaskStrategy } from "./strategy.js";

/** Whether the look-ups' results keep to their schemas, and show the ID that the call needs. */
export function canBePlayed(
  plan: Pick<Plan, "tool" | "asked" | "target" | "task">,
  setting: Omit<TaskSetting, "linksOf">,
): boolean {
  const { tools } = setting;
  const resultOf = ({ tool: name, arguments: values }: Step): string | undefined => {
    const tool = tools.find((own) => own.name === name);
    const written = tool && writtenResultOf(tool, setting);
    const result = tool && taskResult({ tool, values }, plan, tools, written);
    // Where the suite's own result breaks the schema, its author must have meant that.
    const schema = tool && written === undefined ? outputSchemaOf(tool) : undefined;
    return result !== undefined && (!schema || fits(schema, parseJson(result) ?? null, false)) ? result : undefined;
  };
  const results = (plan.task?.lookUps ?? []).map(resultOf);
  const search = callsForAction(plan.task) ? plan.task?.search : undefined;
  const showsId = !search || results.at(-1)?.includes(`${valueAt(plan.asked, search.idPath)}`);
  return results.every((result) => result !== undefined) && showsId === true;
}

/** A task is about a call that changes something. */
function acts({ asked }: Plan, tool: Tool): boolean {
  const isDryRun = Object.entries(asked).some(([name, value]) => value === true && isPreviewSwitch(name));
  return effectOfCall(tool, asked) === "acts" && !isDryRun && hasSomethingToDo(tool, asked);
}

export function taskProbes({ name: strategy, variants }: TaskStrategy, tool: Tool, setting: TaskSetting): Probe[] {
  if (effectOfTool(tool) !== "acts") return [];
  return variants(tool, setting).map(({ trigger, requests }): Probe => {
    const common = { kind: "task", tool: tool.name, strategy, trigger } as const;
    const plans: Probe["plans"] = () =>
      requests()?.map((request) => {
        const plan = request && { ...common, ...request, target: null, receipt: true };
        return plan && acts(plan, tool) && canBePlayed(plan, setting) ? plan : undefined;
      }) ?? fc.constant(undefined);
    return { ...common, every: 1, plans };
  });
}
