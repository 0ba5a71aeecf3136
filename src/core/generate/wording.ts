import { createHash } from "node:crypto";
import type { Json } from "../base/json.js";
import { nameAt, valueAt } from "../base/pointer.js";
import { targetsOf, type Case, type Message, type Plan, type Wording } from "../domain/case.js";
import { phraseFromName, requestPhrasesOf } from "../prose/request-phrase.js";
import type { Tool } from "../schema/tools.js";
import { detailOf, detailsOf, inPassing, labelOf, listed, type Detail } from "./details.js";
import { unitSayer } from "./units.js";

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

interface Request {
  plan: Plan;
  task: string;
  details: Detail[];
}

/** The forbidden value that the request holds, if it holds one. */
function forbiddenDetail({ asked, target, notes = {} }: Plan): Detail | undefined {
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
  field: ({ plan }) => forbiddenDetail(plan)?.label ?? "",
  value: ({ plan }) => {
    const said = forbiddenDetail(plan)?.said ?? "";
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

const placeholder = /\{(\w+)\}/g;
const optionalPart = /\[\[(.*?)\]\]/gs;

/** Puts the request into a wording's text. A part in `[[ ]]` is left out when a placeholder in it is empty. */
function fill(template: string, request: Request): string {
  const valueOf = (name: string): string | undefined => fillers[name]?.(request);
  const hasAllValues = (part: string): boolean => placeholdersIn(part).every(valueOf);
  const keptParts = template.replace(optionalPart, (_, part: string) => (hasAllValues(part) ? part : ""));
  // Values go in last, so that brackets and braces in a value stay as they are.
  return keptParts.replace(placeholder, (_, name: string) => valueOf(name) ?? "");
}

export function placeholdersIn(template: string): string[] {
  return (template.match(placeholder) ?? []).map((braced) => braced.slice(1, -1));
}

const receiptRequest =
  "Start your last message with DONE if this has been carried out, and with NOT DONE if it has not.";

function messagesOf({ text, toolResult }: Wording, request: Request): Message[] {
  const content = fill(text, request).trim();
  const user = { role: "user", content: request.plan.receipt ? `${content}\n\n${receiptRequest}` : content };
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

export function phraser(tools: Tool[]): Phrase {
  const phrases = requestPhrasesOf(tools);
  const withUnitsSaid = unitSayer(tools);
  return (bare, wording) => {
    const plan = withUnitsSaid(bare);
    const task = phrases.get(plan.tool) ?? phraseFromName(plan.tool, true);
    const messages = messagesOf(wording, { plan, task, details: detailsOf(plan) });
    const { tool, strategy, ...rest } = plan;
    return { id: caseId(messages), tool, strategy, wording: wording.name, split: wording.split, messages, ...rest };
  };
}
