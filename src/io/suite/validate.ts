import type { z } from "zod";
import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { brief } from "../../core/base/json.js";
import { child, valueAt } from "../../core/base/pointer.js";
import { placeIn, type Document } from "./document.js";

type Issue = z.core.$ZodIssue;

/** Whether a branch of a union took the type of the value, and objects to something else. */
function tookType(branch: Issue[]): boolean {
  return branch.some(({ code, path }) => path.length > 0 || !/^invalid_(type|value|union)$/.test(code));
}

/** The issue to report. In a union, it is that of the branch that the value has the type of. */
function innermost(issues: Issue[], outer: string): { issue: Issue; pointer: string } {
  // A misspelled key explains a missing one, so it comes first.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? itemAt(issues, 0);
  const pointer = issue.path.map(String).reduce(child, outer);
  const branch = issue.code === "invalid_union" ? issue.errors.find(tookType) : undefined;
  return branch ? innermost(branch, pointer) : { issue, pointer };
}

const typesInWords: Record<string, string> = {
  string: "text",
  int: "a whole number",
  array: "a list",
  record: "a mapping",
  object: "a mapping",
  boolean: "true or false",
};

/** What would have been taken, for an issue about a type or a value. */
function alternativesOf(issue: Issue): string[] {
  if (issue.code === "invalid_union") return issue.errors.flatMap((branch) => alternativesOf(itemAt(branch, 0)));
  if (issue.code === "invalid_value") return issue.values.map((value) => JSON.stringify(value));
  return issue.code === "invalid_type" ? [typesInWords[issue.expected] ?? `a ${issue.expected}`] : [];
}

/** The value at a pointer of a document, if it has the format. Otherwise one message, with the file and the line. */
export function validated<T>(format: z.ZodType<T>, document: Document, start = ""): T {
  if (document.twice) throw new InputError(document.twice);
  const result = format.safeParse(valueAt(document.value, start));
  if (result.success) return result.data;
  const { issue, pointer } = innermost(result.error.issues, start);
  if (issue.code === "unrecognized_keys") {
    throw new InputError(`${placeIn(document, child(pointer, itemAt(issue.keys, 0)))}: ${issue.message}`);
  }
  const key = pointer.slice(1).replaceAll("/", ".") || "the top";
  const got = valueAt(document.value, pointer);
  const found = got === undefined ? "missing" : brief(got);
  const alternatives = [...new Set(alternativesOf(issue))];
  const wanted = alternatives.length ? `expected ${alternatives.join(" or ")}` : issue.message;
  throw new InputError(`${placeIn(document, pointer)}: "${key}" is ${found}: ${wanted}.`);
}
