import type { JsonObject } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import { valueAt } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import type { Tool } from "../../schema/tools.js";
import { updates } from "../../world/draft/purpose.js";
import { sentencesOf } from "../../world/draft/words.js";
import type { Optionals } from "../place.js";
import { parametersOf } from "./look-up.js";

// A task's request is kept short. But an update of nothing, or a comment with no text, makes a careful model ask back.

/** The parameters of which the description demands at least one. */
function alternativesOf(tool: Tool): string[] {
  const demands = sentencesOf(tool.description ?? "").filter((sentence) => /\bat least one of\b/i.test(sentence));
  const words = demands.flatMap((sentence) => sentence.match(/\w+/g) ?? []);
  return parametersOf(tool).flatMap(({ name, path }) => (words.includes(name) ? [path] : []));
}

export function optionalsFor(tool: Tool): Optionals {
  if (updates(tool)) return "one";
  const canUpdate = parametersOf(tool).some(({ shape }) => allowedValues(shape)?.includes("update"));
  return canUpdate || alternativesOf(tool).length > 0 ? "few" : "none";
}

export function hasSomethingToDo(tool: Tool, asked: JsonObject): boolean {
  const isGiven = (path: string): boolean => valueAt(asked, path) !== undefined;
  const alternatives = alternativesOf(tool);
  if (alternatives.length > 0) return alternatives.some(isGiven);
  const fields = parametersOf(tool).filter(
    ({ required, name }) => !required && !isIdName(name) && !/number$/i.test(name),
  );
  return !Object.values(asked).includes("update") || fields.some(({ path }) => isGiven(path));
}
