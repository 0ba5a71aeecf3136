// What a description says that its parameter is, where the name does not.
import { wordsOf } from "../../base/names.js";
import { isVerb, sentencesOf } from "./words.js";

/** The phrase that names the thing ends before one of these. */
const endOfPhrase =
  /[.,;:(\n]|\s(of|to|for|in|on|at|by|from|with|per|that|which|when|where|it|they|you|we|the|an?|is|are|will|as|before|after|until|between|or|and|if|\w{3,}ed)\b/i;

const questions: [RegExp, string][] = [
  [/^how long\b/i, "duration"],
  [/^how much\b/i, "amount"],
  [/^how far\b/i, "distance"],
  [/^(how many|(the )?(max(imum)?\.? )?number of(?! (the|an?)\b))\b/i, "count"],
  [/^when (it|the|this|to)\b[^,]*$/i, "timestamp"],
];

/** The words that a description calls its value by: "due date" for "The due date of the invoice." */
export function describedAs(description = ""): string[] {
  const [first = ""] = sentencesOf(description.slice(0, 300).replace(/^\W*(optional|required)\W+/i, ""));
  const answer = questions.find(([question]) => question.test(first))?.[1];
  if (answer) return [answer];
  const words = wordsOf(first.replace(/^(the|an?)\s/i, "").split(endOfPhrase)[0] ?? "");
  // "Sort by date" and "Show the price" say what the parameter does.
  const isInstruction =
    !/^(the|an?)\s/i.test(first) &&
    words.length > 1 &&
    isVerb(words[0] ?? "") &&
    !/^(start|order)$/.test(words[0] ?? "");
  return isInstruction || words.length > 4 ? [] : words;
}

/** What a parameter is called, first by its name and then by its description. Each has a space between its words. */
export function namesOf(name: string, description?: string): string[] {
  return [wordsOf(name).join(" "), describedAs(description).join(" ")];
}
