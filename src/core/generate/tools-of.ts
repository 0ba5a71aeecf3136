import { valueAt } from "../base/pointer.js";
import type { Case } from "../domain/case.js";
import type { World } from "../world/world.js";

/** Each way in which a case names tools. */
const sources: ((testCase: Case) => (string | null | undefined)[])[] = [
  ({ tool, saved }) => [tool, saved?.tool],
  ({ expect }) => [...(expect?.choice ?? []), ...(expect?.never ?? []), expect?.without?.tool],
  ({ steps = [], wrong = [], expect }) =>
    [...steps, ...(expect?.acts ?? []), ...wrong.flatMap((walk) => walk.steps)].map(({ tool }) => tool),
  ({ task }) =>
    [task?.lookUps, task?.course, task?.goals, task?.selection?.lists].flatMap((calls = []) =>
      calls.map(({ tool }) => tool),
    ),
  ({ results }) => (results && "byTool" in results ? Object.keys(results.byTool) : []),
  ({ messages }) =>
    messages
      .flatMap(({ tool_calls: calls }) => (Array.isArray(calls) ? calls : []))
      .map((call) => valueAt(call, "/function/name"))
      .filter((name) => typeof name === "string"),
];

/** The tools that a case asks for, calls on the way, warns of or shows in use, and those that a rule puts before them. */
export function toolsOf(testCase: Case, world: World): Set<string> {
  const tools = new Set(sources.flatMap((source) => source(testCase)).filter((name) => typeof name === "string"));
  for (const name of tools) for (const first of world.tool(name)?.rules.after.flat() ?? []) tools.add(first);
  return tools;
}
