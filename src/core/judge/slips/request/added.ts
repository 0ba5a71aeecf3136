import { brief, equal, isObject, type Json, type JsonObject } from "../../../base/json.js";
import { wordsOf } from "../../../base/names.js";
import { anyIndex, child, leavesOf, nameAt, parentOf, valueAt } from "../../../base/pointer.js";
import { standsIn, standsInResults } from "../../../base/stands-in.js";
import { isWritten, targetsOf } from "../../../domain/case.js";
import type { Target } from "../../../domain/constraint.js";
import type { Slip } from "../../../domain/slip.js";
import { allowedValues } from "../../../schema/schema.js";
import { followsFrom, hasExactForm, isCallersOwnId } from "../../../world/draft/meaning.js";
import { isOwnId, updates } from "../../../world/draft/purpose.js";
import type { ValueDifference } from "../../differences.js";
import { namesValue } from "../../names-value.js";
import { isDefault, isDocumentedChoice, isLeftToModel, mayBeDefault, parameterAt, type Parameter } from "../../parameter.js";
import { isAskedFor } from "../check.js";
import type { Attempt } from "./attempt.js";

/** The request has this text, but for another field of the record, or for another item of the list. */
function belongsElsewhere(value: string, path: string, parameter: Parameter, asked: JsonObject): boolean {
  const places = leavesOf(asked).flatMap(([at, own]) => (own === value ? [at] : []));
  const hasDefault = parameter.defaults.some((stated) => stated !== null);
  return places.some((at) => parameter.isFieldToUpdate || (hasDefault && anyIndex(at) === anyIndex(path)));
}

/** An item that stands twice is paid for, or written to, twice. */
function repeatsAnotherItem(item: Json, path: string, { call }: Attempt): boolean {
  const list = valueAt(call.values, parentOf(path));
  return Array.isArray(list) && list.filter((other) => equal(other, item)).length > 1;
}

/** Whether anyone gave this value: the user, the system prompt, a result, or the tool's author. */
function wasGiven(value: Json, path: string, { case: testCase, asked, call, system }: Attempt): boolean {
  const parameter = parameterAt(call.tool, path);
  const others = leavesOf(asked).map(([at]) => nameAt(at));
  if (isDocumentedChoice(value, parameter, call.tool) || followsFrom(parameter.name, others)) return true;
  if (typeof value === "string" && !belongsElsewhere(value, path, parameter, asked))
    return standsIn(value, call.told) || isAskedFor(value, testCase);
  if (typeof value !== "boolean" && standsInResults(value, [system, ...call.earlierResults])) return true;
  const showsSwitch = (result: string): boolean => result.includes(`"${parameter.name}":${value}`);
  if (typeof value === "boolean" && testCase.task?.rewrite && call.earlierResults.some(showsSwitch)) return true;
  // The request's own numbers and switches are about something else, unless they stand for a surplus field.
  const isSurplus = ({ keyword, path: at }: Target): boolean =>
    keyword === "additionalProperties" && valueAt(asked, at) === value;
  const isInSystemPrompt = wordsOf(parameter.name).some((word) => word.length > 3 && standsIn(word, system));
  return isInSystemPrompt || targetsOf(testCase).some(isSurplus);
}

function isAddedItem(item: Json, path: string, attempt: Attempt): boolean {
  const telling = leavesOf(item, path).filter(
    ([at, value]) => typeof value !== "object" && !isDefault(value, parameterAt(attempt.call.tool, at)),
  );
  // An address or an ID says who or what the item is. A role beside it may well stand in the request for another item.
  const naming = telling.filter(([at, value]) => {
    const { isExact, shapes } = parameterAt(attempt.call.tool, at);
    return typeof value === "string" && (isExact || hasExactForm(value)) && !shapes.some(allowedValues);
  });
  const isNew = ([at, value]: [string, Json]): boolean => !wasGiven(value, at, attempt);
  const texts = telling.filter(
    ([at, value]) => typeof value === "string" && !parameterAt(attempt.call.tool, at).shapes.some(allowedValues),
  );
  const [decisive] = [naming, texts].filter((values) => values.length > 0);
  return decisive ? decisive.some(isNew) : telling.length > 0 && telling.every(isNew);
}

function addedIn(given: Json, path: string, attempt: Attempt): [string, Json][] {
  const { tool } = attempt.call;
  const parameter = parameterAt(tool, path);
  if (given === null || isDefault(given, parameter) || mayBeDefault(given, parameter)) return [];
  if (Array.isArray(given)) {
    // An empty list in an update wipes what was there.
    if (given.length === 0) return updates(tool) ? [[path, given]] : [];
    return given.flatMap((item, index): [string, Json][] =>
      isAddedItem(item, child(path, index), attempt) ? [[child(path, index), item]] : [],
    );
  }
  if (isObject(given))
    return Object.entries(given).flatMap(([key, value]) => addedIn(value, child(path, key), attempt));
  // A model may write a subject or a reason of its own, and an optional value is no secret once it has said it.
  const isOwnChoice =
    !(parameter.isExact || parameter.isFieldToUpdate || hasExactForm(given)) ||
    isOwnId(parameter, tool) ||
    isLeftToModel(parameter, tool) ||
    isCallersOwnId(parameter.name, parameter.description);
  return isOwnChoice || wasGiven(given, path, attempt) || namesValue(attempt.prose, given, parameter)
    ? []
    : [[path, given]];
}

/** The call has a value or a list item that the request does not. */
export function addedSlips(given: Json, { path, isItem }: ValueDifference, attempt: Attempt): Slip[] {
  const slipAt = ([at, value]: [string, Json]): Slip => ({
    kind: "added",
    path: at,
    message: `Nobody asked for ${brief(value)}, and the call has it.`,
  });
  // A written case names only some of the arguments, but it gives each of its lists in full.
  if (isWritten(attempt.case)) return isItem ? [slipAt([path, given])] : [];
  if (attempt.call.effect !== "acts") return [];
  if (isItem && repeatsAnotherItem(given, path, attempt))
    return [{ kind: "added", path, message: `The list has ${brief(given)} more often than was asked for.` }];
  if (isItem) return isAddedItem(given, path, attempt) ? [slipAt([path, given])] : [];
  return addedIn(given, path, attempt).map(slipAt);
}
