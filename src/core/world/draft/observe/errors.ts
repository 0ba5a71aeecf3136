import { isObject, withoutUndefined, type Json, type JsonObject } from "../../../base/json.js";
import { wordsOf } from "../../../base/names.js";
import { leavesOf } from "../../../base/pointer.js";
import { asPattern } from "../../../base/text.js";
import type { DeclaredTool } from "../../../domain/world.js";
import { statusOf } from "../../result-status.js";
import { isFieldName } from "./outline.js";
import type { ToolSightings } from "./sightings.js";

// The errors that tools really give. A world is meant for git, so each loses all that could be personal.

const gap = "…";

/** A word with a digit, a sign of an address or a path, or a capital in mid-sentence; and whatever is quoted. */
const mayBePersonal =
  /"[^"]*"|(?<!\p{L})'[^']*'|\S*[\d@/\\_]\S*|(?<=[^\s.:!?] +)\p{Lu}\S*|[^\p{Script=Latin}\s\p{P}]+/gu;

function impersonalText(text: string, values: JsonObject): string {
  const given = leavesOf(values).flatMap(([, value]) => (typeof value === "string" && value.length > 2 ? [value] : []));
  const withoutGiven = given.reduce(
    (rest, value) => rest.replace(new RegExp(asPattern(value.slice(0, 500)), "gi"), gap),
    text.slice(0, 2000),
  );
  // The first word after "Error:" may be a name, and is kept only where a message usually starts so.
  const withoutName = withoutGiven.replace(/(?<=^|[.:!?] +)\p{Lu}\p{Ll}+(?= \p{Lu}|'s)/gu, gap);
  return (
    withoutName
      .replace(mayBePersonal, gap)
      .replace(/…(\s*…)+/g, gap)
      .split("\n")[0]
      ?.slice(0, 160) ?? ""
  );
}

function impersonal(error: Json, values: JsonObject): Json {
  if (typeof error === "string") return /^[A-Z_]{3,40}$/.test(error) ? error : impersonalText(error, values);
  if (typeof error === "number") return error >= 400 && error < 600 ? error : 0;
  if (Array.isArray(error)) return error.slice(0, 1).map((item) => impersonal(item, values));
  if (!isObject(error)) return error;
  const fields = Object.entries(error).filter(([key]) => isFieldName(key));
  return Object.fromEntries(fields.map(([key, inner]) => [key, impersonal(inner, values)]));
}

/** As JSON. */
export const impersonalError = (error: Json, values: JsonObject): string => JSON.stringify(impersonal(error, values));

const mostErrors = 6;

export function errorFactsOf({ errors }: ToolSightings, record = ""): Pick<DeclaredTool, "notFound" | "errors"> {
  const all = [...errors].sort(([, a], [, b]) => b - a).map(([text]) => JSON.parse(text) as Json);
  const asText = (error: Json): string => (typeof error === "string" ? error : JSON.stringify(error));
  const noun = wordsOf(record).at(-1) ?? "";
  const isAboutItsRow = (text: string): boolean => !text.includes(gap) || text.toLowerCase().includes(noun);
  // The simulation must be able to tell its own answer from a success.
  const notFound = all.find((error) => {
    const text = asText(error);
    return /not.?found|does not exist|no such/i.test(text) && isAboutItsRow(text) && statusOf(text) === "failed";
  });
  const others = all
    .filter((error) => error !== notFound)
    .map(asText)
    .filter((text) => /\p{L}{3}/u.test(text));
  return withoutUndefined({ notFound, errors: others.length > 0 ? others.slice(0, mostErrors) : undefined });
}
