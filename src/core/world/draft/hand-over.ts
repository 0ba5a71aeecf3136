import { wordsOf } from "../../base/names.js";
import type { ToolDefinition } from "../../domain/tool.js";

const people = "humans?|person|operator|agents?|support|supervisor|representative|staff";

const byName = [
  /^(escalate|hand ?off|hand over)( conversation| chat| call)?( to .+)?$/,
  /^(transfer|forward|route) (conversation|chat|call) to /,
  new RegExp(`^(transfer|connect|talk|speak) (to|with) (a |live )*(${people})\\b`),
  /^transfer to .+ agent$/,
  /^human (hand ?off|hand ?over|escalation)$/,
];

/** To transfer a customer to another plan acts, so unless the conversation itself is passed on, a person must be named. */
const passesOn =
  "^\\W*(use (this )?(tool )?to )?(hand|transfer|escalate|pass|forward|route|connect)s? (off |over )?(the |this )?(current )?";
const byDescription = [
  new RegExp(`${passesOn}(conversation|chat|call) (off |over )?to\\b`, "i"),
  new RegExp(
    `${passesOn}(user|customer|caller) (off |over )?(to|with) (\\w+ ){0,2}(${people})\\b(?! (plan|tier|account))`,
    "i",
  ),
];

/** Whether a tool passes the conversation on to someone else. */
export function handsOver({ name, description = "" }: Pick<ToolDefinition, "name" | "description">): boolean {
  const words = wordsOf(name).join(" ");
  return byName.some((pattern) => pattern.test(words)) || byDescription.some((pattern) => pattern.test(description));
}
