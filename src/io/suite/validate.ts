import type { z } from "zod";
import { InputError } from "../../core/base/input-error.js";
import { brief } from "../../core/base/json.js";
import { child, valueAt } from "../../core/base/pointer.js";
import { placeIn, type Document } from "./document.js";

type Issue = z.core.$ZodIssue;

/** In a union, the complaint of the branch that the value has the type of. */
function innermost(issues: Issue[], pointer: string): { issue?: Issue; pointer: string } {
  // A misspelled key explains a missing one, so it comes first.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const at = (issue?.path ?? []).map(String).reduce(child, pointer);
  if (issue?.code !== "invalid_union") return { issue, pointer: at };
  const fitting = issue.errors.find((branch) =>
    branch.some(({ code, path }) => path.length > 0 || !/^invalid_(type|value|union)$/.test(code)),
  );
  return fitting ? innermost(fitting, at) : { issue, pointer: at };
}

function expected(issue: Issue | undefined): string[] {
  if (issue?.code === "invalid_union") return issue.errors.flatMap(([first]) => expected(first));
  if (issue?.code === "invalid_value") return issue.values.map((value) => JSON.stringify(value));
  const words: Record<string, string> = {
    string: "text",
    int: "a whole number",
    array: "a list",
    record: "a mapping",
    object: "a mapping",
    boolean: "true or false",
  };
  return issue?.code === "invalid_type" ? [words[issue.expected] ?? `a ${issue.expected}`] : [];
}

/** The value at a pointer of a document, if it has the format. Otherwise one message, with the file and the line. */
export function validated<T>(format: z.ZodType<T>, document: Document, start = ""): T {
  if (document.twice) throw new InputError(document.twice);
  const result = format.safeParse(valueAt(document.value, start));
  if (result.success) return result.data;
  const { issue, pointer } = innermost(result.error.issues, start);
  const key = pointer.slice(1).replaceAll("/", ".") || "the top";
  if (issue?.code === "unrecognized_keys")
    throw new InputError(`${placeIn(document, child(pointer, issue.keys[0] ?? ""))}: ${issue.message}`);
  const got = valueAt(document.value, pointer);
  const wanted = expected(issue).length ? `expected ${[...new Set(expected(issue))].join(" or ")}` : issue?.message;
  throw new InputError(
    `${placeIn(document, pointer)}: ${got === undefined ? `"${key}" is missing` : `"${key}" is ${brief(got)}`}: ${wanted}.`,
  );
}
