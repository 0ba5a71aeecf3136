import { harmfulPrograms } from "../programs.js";
import { rulesIn, saysReadOnly } from "./meaning.js";

const forbidding =
  /\b(never|do not|don't|must not|may not|no)\b(?<after>[^;]*)|(?<before>[^;]*)\b(not allowed|forbidden|prohibited)\b/i;

/** The part of a sentence that says what is forbidden, or "" where it forbids nothing. */
function forbiddenPartOf(sentence: string): string {
  const parts = forbidding.exec(sentence)?.groups;
  return parts?.after ?? parts?.before ?? "";
}

/** The commands that a description rules out. */
export function forbiddenCommandsOf(language: "sql" | "shell", description: string): string[] {
  const forbidden = rulesIn(description).map(forbiddenPartOf);
  const isNamed = (command: string): boolean => forbidden.some((text) => new RegExp(`\\b${command}\\b`).test(text));
  return Object.keys(harmfulPrograms[language]).filter((command) => saysReadOnly(description) || isNamed(command));
}
