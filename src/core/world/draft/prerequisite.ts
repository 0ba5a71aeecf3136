import { asPattern } from "../../base/text.js";
import type { Tool } from "../../schema/tools.js";
import { sentencesOf } from "./words.js";

const setsOrder = /\b(before|first|prior to)\b/i;
const forbids = /\b(never|not|don't|avoid|instead)\b/i;

/** Whether a text says to call a tool ahead of something else. In "before you call X", X is the something else. */
function saysToCallFirst(text: string, name: string): boolean {
  const call = new RegExp(
    String.raw`(?<!before (you )?)\b(call|use|run|invoke) (the )?["'\x60]?${asPattern(name)}\b`,
    "i",
  );
  return sentencesOf(text).some(
    (sentence) => call.test(sentence) && setsOrder.test(sentence) && !forbids.test(sentence),
  );
}

/** "Always use this tool before running a cell." A description that only asks for care before its own use is no such thing. */
const demandsToBeFirst = /\b(always|must) (use|call|run) this( tool| function)? (before|first)\b/i;

/** Whether a model is told to call `other` before `asked`: by the description of either, or by the system prompt. */
export function isPrerequisite(other: Tool, asked: Tool, system: string): boolean {
  return (
    demandsToBeFirst.test(other.description ?? "") ||
    [asked.description ?? "", system].some((text) => saysToCallFirst(text, other.name))
  );
}
