import type { Json } from "../../base/json.js";
import type { Results } from "../../domain/case.js";
import type { Tool } from "../../schema/tools.js";
import type { Link } from "../../world/draft/links/links.js";
import type { Hardship } from "../hard/strategy.js";
import { usualResult } from "../stand-ins/task-result.js";

/** All that tasks are derived from. */
export interface TaskSetting {
  tools: Tool[];
  linksOf(tool: Tool): Link[];
  results?: Results;
}

/** One way to set a task for one tool. Its requests have a `task`. */
export type TaskVariant = Pick<Hardship, "trigger" | "requests">;

/** A strategy only proposes. A task is kept if all its steps are valid, and its stand-ins keep to their schemas. */
export interface TaskStrategy {
  name: string;
  /** Its share of the tasks. */
  weight: number;
  /** It is asked only about tools that can act. */
  variants(tool: Tool, setting: TaskSetting): TaskVariant[];
}

/** What the suite's `results` gives a tool. What a module gives is not known until it is asked. */
export function writtenResultOf({ name }: Tool, { results }: Pick<TaskSetting, "results">): string | undefined {
  return results && "byTool" in results && Object.hasOwn(results.byTool, name) ? results.byTool[name] : undefined;
}

/** A result in the shape that the suite or the tool's `outputSchema` gives it. There is none where neither does. */
export function sampleResultOf(tool: Tool, setting: TaskSetting): Json | undefined {
  const written = writtenResultOf(tool, setting);
  if (written === undefined && !tool.outputSchema) return undefined;
  return usualResult(tool, { tool: null, asked: null, target: null }, setting.tools, written);
}
