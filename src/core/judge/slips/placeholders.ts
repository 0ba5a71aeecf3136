import { brief } from "../../base/json.js";
import { isIdName } from "../../base/names.js";
import { isWritten, type Case } from "../../domain/case.js";
import { allowedValues } from "../../schema/schema.js";
import { hasExactForm } from "../../world/draft/meaning.js";
import { updates } from "../../world/draft/purpose.js";
import type { ValidCall } from "../evidence.js";
import { isDefault, isDocumentedChoice, parameterAt, type Parameter } from "../parameter.js";
import { askedAt, checkEachValue } from "./check.js";

/** What no person means as a value, wherever it stands. */
const neverMeant =
  /^(null|undefined|nil|0{8}-0{4}-0{4}-0{4}-0{12}|<[a-z]+([ _-][a-z]+)+>|\{\{[\w. -]+\}\}|\[?your[_-][\w -]+\]?|(user|you|name|email|your[_.-]\w+)@example\.com)$/i;
/** These are a fair answer where a model must give a reason or a title of its own, and nowhere else. */
const standsForNothing = /^(none|n\/a|unknown|string|placeholder|todo|tbd|x{3,}|\.{3}|<\w+>)$/i;

function isEmptyPlaceholder(parameter: Parameter, call: ValidCall, testCase: Case | undefined): boolean {
  // An empty text may be meant where one is required: a search for everything, or an edit that deletes.
  if (parameter.isRequired) return isIdName(parameter.name) || (parameter.isExact && call.effect === "acts");
  // In an update it clears the field, which only a request that is known in full rules out.
  return !updates(call.tool) || (testCase !== undefined && !isWritten(testCase));
}

/** A value such as "", "null" or the nil UUID, in any call. */
export const placeholderValues = checkEachValue((value, path, call, evidence) => {
  if (typeof value !== "string") return undefined;
  const isEmpty = value.trim() === "";
  if (!isEmpty && !neverMeant.test(value) && !standsForNothing.test(value)) return undefined;

  const parameter = parameterAt(call.tool, path);
  // With no schema, such a text may be what a search looks for, or what an edit writes.
  if (call.tool.isUnknown && (isEmpty || !(isIdName(parameter.name) || hasExactForm(value)))) return undefined;
  if (call.judged.turn >= (evidence.gaps?.firstTurn ?? Infinity) && hasExactForm(value)) return undefined;
  const isListed = parameter.shapes.some((shape) => allowedValues(shape)?.includes(value));
  const isGiven = askedAt(path, call, evidence) !== undefined || call.wasTold(value);
  if (isListed || isGiven || isDefault(value, parameter) || isDocumentedChoice(value, parameter, call.tool))
    return undefined;
  if (
    isEmpty &&
    (/\b(empty|blank)\b/i.test(parameter.description) || !isEmptyPlaceholder(parameter, call, evidence.case))
  )
    return undefined;
  if (standsForNothing.test(value) && parameter.isRequired && !parameter.isExact) return undefined;
  return { kind: "added", message: `Nobody gave a value, and the call has the placeholder ${brief(value)}.` };
});
