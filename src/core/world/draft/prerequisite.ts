import { itemAt } from "../../base/item-at.js";
import { byText } from "../../base/memoized.js";
import type { Tool } from "../../schema/tools.js";
import { sentencesOf } from "./words.js";

const setsOrder = /\b(before|first|prior to)\b/i;
const forbids = /\b(never|not|don't|avoid|instead)\b/i;

/** In "before you call X", X is not what comes first. */
const call = /(?<!before (?:you )?)\b(?:call|use|run|invoke) (?:the )?["'`]?([\w-]+)/gi;

/** The names that a text says to call ahead of something else. */
export const calledFirstIn = byText((text): string[] =>
  (setsOrder.test(text) ? sentencesOf(text) : [])
    .filter((sentence) => setsOrder.test(sentence) && !forbids.test(sentence))
    .flatMap((sentence) => [...sentence.matchAll(call)].map((match) => itemAt(match, 1))),
);

/** "Always use this tool before running a cell." A description that only asks for care before its own use is no such thing. */
export function demandsToBeFirst({ description = "" }: Tool): boolean {
  return /\b(always|must) (use|call|run) this( tool| function)? (before|first)\b/i.test(description);
}
