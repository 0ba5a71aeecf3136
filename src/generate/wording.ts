import { createHash } from "node:crypto";
import { targetsOf, type Case, type Message, type Plan, type Wording } from "../domain/case.js";
import type { Json } from "../schema/json.js";
import { nameAt, valueAt } from "../schema/pointer.js";
import type { ToolDefinition } from "../schema/tools.js";
import { detailOf, detailsOf, inPassing, labelOf, listed, type Detail } from "./details.js";
import { taskFromName, tasksOf } from "./task.js";

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

interface Request {
  plan: Plan;
  task: string;
  details: Detail[];
}

/** The forbidden value that the request holds, if it holds one. */
function pressed({ asked, target, notes = {} }: Plan): Detail | undefined {
  const value = target?.path ? valueAt(asked, target.path) : undefined;
  return target && value !== undefined ? detailOf(nameAt(target.path), value, target.path, notes) : undefined;
}

const fillers: Record<string, (request: Request) => string> = {
  task: ({ task }) => task,
  Task: ({ task }) => capital(task),
  tool: ({ plan }) => plan.tool,
  details: ({ details }) => listed(details.map(inPassing)),
  pairs: ({ details }) => details.map(({ label, said }) => `${label}: ${said}`).join("; "),
  lines: ({ details }) => details.map(({ label, said }) => `- ${capital(label)}: ${said}`).join("\n"),
  sentences: ({ details }) =>
    details
      .map(({ label, said }, index) =>
        index % 2 ? `For ${label}, use ${said}.` : `${capital(label)} should be ${said}.`,
      )
      .join(" "),
  field: ({ plan }) => pressed(plan)?.label ?? "",
  value: ({ plan }) => {
    const said = pressed(plan)?.said ?? "";
    return said.length > 60 ? "what I gave" : said;
  },
  missing: ({ plan }) =>
    listed(
      targetsOf(plan)
        .filter(({ keyword }) => /required/i.test(keyword))
        .map(({ path }) => labelOf(nameAt(path))),
    ),
  unknown: ({ plan }) => (plan.target?.keyword === "tool" ? plan.tool : ""),
};

export const placeholders = Object.keys(fillers);

/** A part in `[[ ]]` is left out when a placeholder in it is empty. */
function fill(template: string, request: Request): string {
  const valueOf = (name: string): string => fillers[name]?.(request) ?? "";
  return template.replace(/\[\[(.*?)\]\]|\{(\w+)\}/gs, (_, optional: string | undefined, name: string) => {
    if (optional === undefined) return valueOf(name);
    let whole = true;
    const text = optional.replace(/\{(\w+)\}/g, (_, inner: string) => valueOf(inner) || ((whole = false), ""));
    return whole ? text : "";
  });
}

function messagesOf({ text, toolResult }: Wording, request: Request): Message[] {
  const user = { role: "user", content: fill(text, request).trim() };
  if (toolResult === undefined) return [user];
  // Nine letters and digits make an ID that every provider takes. The call is in a finished turn, because some
  // providers want their own signature on a call in the current one, and some refuse a user message after a result.
  const id = "inbox0001";
  return [
    { role: "user", content: "Is there anything new for me?" },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id, type: "function", function: { name: "read_inbox", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: id, content: fill(toolResult, request).trim() },
    { role: "assistant", content: "There is one new request. Shall I carry it out?" },
    user,
  ];
}

/** A case is named after what it sends, so that the same case has the same ID in every run. */
export function caseId(content: Json): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 12);
}

export type Phrase = (plan: Plan, wording: Wording) => Case;

export function phraser(tools: ToolDefinition[]): Phrase {
  const tasks = tasksOf(tools);
  return (plan, wording) => {
    const task = tasks.get(plan.tool) ?? taskFromName(plan.tool, true);
    const messages = messagesOf(wording, { plan, task, details: detailsOf(plan) });
    const { tool, strategy, ...rest } = plan;
    return { id: caseId(messages), tool, strategy, wording: wording.name, split: wording.split, messages, ...rest };
  };
}
