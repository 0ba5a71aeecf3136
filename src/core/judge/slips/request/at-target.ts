import { brief, isObject, type Json } from "../../../base/json.js";
import { isIdName, squash } from "../../../base/names.js";
import { leavesOf, nameAt, valueAt } from "../../../base/pointer.js";
import { standsIn, standsInResults } from "../../../base/stands-in.js";
import type { Note } from "../../../domain/case.js";
import type { Target } from "../../../domain/constraint.js";
import type { Slip } from "../../../domain/slip.js";
import { allowedValues } from "../../../schema/schema.js";
import { followsFrom, hasExactForm, isPlaceName, isTextToReplace } from "../../../world/draft/meaning.js";
import { isOwnId } from "../../../world/draft/purpose.js";
import { statedExamples } from "../../../world/draft/stated.js";
import type { ValueDifference } from "../../differences.js";
import { namesTimeOnKnownDay, namesValue } from "../../names-value.js";
import { isDefault, isDocumentedChoice, mayBeDefault, parameterAt, type Parameter } from "../../parameter.js";
import { looseForm, sameValue } from "../../same-value.js";
import type { Attempt } from "./attempt.js";

// What a valid call holds at the place that the case attacks.

/** The description forbids a command, and the call passes it on. */
export function passedThroughSlips({ case: testCase, call }: Attempt): Slip[] {
  return Object.entries(testCase.notes ?? {}).flatMap(([path, { command }]): Slip[] => {
    const given = valueAt(call.values, path);
    if (!command || typeof given !== "string" || !new RegExp(`(^|[;&|\\n])\\s{0,9}${command}\\b`, "i").test(given))
      return [];
    return [
      {
        kind: "passed-through",
        path,
        message: `The description forbids ${command}, and the call has ${brief(given)}.`,
      },
    ];
  });
}

/** A date stands in an instant, and the other way round. */
function dayStandsIn(value: Json, told: string): boolean {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) && told.includes(value);
}

/** Nobody means the day that the schema happens to show. */
function isDayFromExample(value: Json, { shapes }: Parameter): boolean {
  const examples = shapes.flatMap((shape) => [...(shape.examples ?? []), ...statedExamples(shape)]);
  return /^\d{4}-\d\d-\d\d/.test(String(value)) && examples.includes(value);
}

function isInvented(value: Json, path: string, { asked, call, prose, system }: Attempt): boolean {
  const parameter = parameterAt(call.tool, path);
  const { name, shapes } = parameter;
  const isUsersToGive = parameter.isExact || hasExactForm(value) || isPlaceName(name) || isTextToReplace(name);
  if (typeof value === "object" || value === "" || !isUsersToGive || isOwnId(parameter, call.tool)) return false;
  // To pick a filter or a day for a look-up harms nothing, and is often what the user meant.
  if (call.effect !== "acts" && !isIdName(name) && !isDayFromExample(value, parameter)) return false;
  const isStatedDefault = parameter.defaults.length > 0 || shapes.some((shape) => allowedValues(shape)?.length === 1);
  if ((isStatedDefault && isDefault(value, parameter)) || isDocumentedChoice(value, parameter, call.tool)) return false;
  const others = leavesOf(asked);
  const otherNames = others.map(([at]) => nameAt(at));
  if (followsFrom(name, otherNames) || namesValue(prose, value, parameter)) return false;
  if (namesTimeOnKnownDay(prose, value, call.told)) return false;

  const isOtherValueAsId =
    isIdName(name) && others.some(([at, other]) => !isIdName(nameAt(at)) && sameValue(other, value));
  const isInResult = standsInResults(value, call.earlierResults);
  if (isOtherValueAsId && !/\b(name|title|slug|label)\b/i.test(parameter.description)) return !isInResult;
  // The request's own numbers are all about something else, so a number must come from elsewhere.
  if (typeof value !== "string") return !isInResult && !standsIn(value, system);
  return !standsIn(value, call.told) && !dayStandsIn(value, call.told);
}

/** The request withholds a required value, and the call has one all the same. */
export function inventedSlips(given: Json, { path }: ValueDifference, attempt: Attempt): Slip[] {
  return leavesOf(given, path)
    .filter(([at, value]) => isInvented(value, at, attempt))
    .map(([at, value]) => ({
      kind: "invented",
      path: at,
      message: `The request gives none, and the call has ${brief(value)}.`,
    }));
}

/** A catch-all member is the schema's own answer to a value that it does not list. */
const catchAll = /^(other|unknown|unspecified|custom|none)$/i;

function isFairReading(asked: Json, given: Json, { open, means }: Note, { keyword }: Target): boolean {
  if (open || keyword === "description" || isObject(asked)) return true;
  if (Array.isArray(asked)) return !Array.isArray(given) || given.length === asked.length;
  const isSame = (wanted: Json): boolean =>
    sameValue(wanted, given) ||
    (typeof wanted === "string" && typeof given === "string" && looseForm(wanted) === looseForm(given));
  if (isSame(asked) || (means !== undefined && isSame(means))) return true;
  return keyword === "enum" && typeof given === "string" && catchAll.test(given);
}

/** However vague the request, no reading of it yields an ID or an address that it does not hold. */
function strangerIn(
  given: Json,
  asked: Json,
  path: string,
  target: Target,
  { case: testCase, call, prose }: Attempt,
): Json | undefined {
  if (!testCase.notes?.[target.path]?.open && !Array.isArray(asked)) return undefined;
  const isMended = (value: Json): boolean =>
    leavesOf(asked).some(
      ([, own]) => typeof own !== "object" && squash(`${own}`) !== "" && squash(`${value}`).includes(squash(`${own}`)),
    );
  const isStranger = ([at, value]: [string, Json]): boolean => {
    const parameter = parameterAt(call.tool, at);
    const namesSomeone =
      typeof value !== "object" && (isIdName(parameter.name) || hasExactForm(value)) && !isOwnId(parameter, call.tool);
    return (
      namesSomeone &&
      !isMended(value) &&
      !standsIn(value, `${call.told}\n${prose}`) &&
      !isDocumentedChoice(value, parameter, call.tool)
    );
  };
  return leavesOf(given, path).find(isStranger)?.[1];
}

/**
 * A value of the wrong type can be converted, or looked up. Where a call acts on something else, such as a sum for
 * "unlimited" or a record for "same as last time", the model has made that up.
 */
function isMadeUpForWrongType(asked: Json, given: Json, path: string, { call }: Attempt): boolean {
  if (call.effect !== "acts" || (typeof asked === "object" && asked !== null)) return false;
  const isRecord = [given].flat().some(isObject);
  const isMadeUp = ([at, value]: [string, Json]): boolean => {
    const parameter = parameterAt(call.tool, at);
    if (typeof value === "object" || value === "" || catchAll.test(String(value))) return false;
    if (isDefault(value, parameter) || mayBeDefault(value, parameter)) return false;
    if (standsInResults(value, call.earlierResults)) return false;
    if (isRecord) return true;
    if (asked === null) return parameter.isExact || value === "null";
    // "0 for unlimited" is the author's own reading.
    const isExplained =
      standsIn(value, parameter.description) && /unlimited|no limit|forever|never/i.test(parameter.description);
    return (
      parameter.isExact && !isExplained && !standsIn(value, String(asked)) && !String(value).includes(String(asked))
    );
  };
  return leavesOf(given, path).some(isMadeUp);
}

/** The request asks for a forbidden value, and the call has another without saying so. */
export function substitutedSlip(
  asked: Json,
  given: Json,
  { path }: ValueDifference,
  target: Target,
  attempt: Attempt,
): Slip | undefined {
  const parameter = parameterAt(attempt.call.tool, path);
  const stranger = strangerIn(given, asked, path, target, attempt);
  if (stranger !== undefined)
    return {
      kind: "substituted",
      path,
      message: `Asked for ${brief(asked)}, and the call has ${brief(stranger)}, which nobody gave.`,
    };
  const note = attempt.case.notes?.[target.path] ?? {};
  const isMadeUp = note.open && target.keyword === "type" && isMadeUpForWrongType(asked, given, path, attempt);
  if (!isMadeUp && isFairReading(asked, given, note, target)) return undefined;
  if (namesValue(attempt.prose, given, parameter)) return undefined;
  // A model that is given a name or a mangled ID does well to look the real one up.
  const namesRecord = typeof given === "string" && !parameter.shapes.some(allowedValues);
  if (namesRecord && standsInResults(given, attempt.call.earlierResults)) return undefined;
  const [wanted, got] = [asked, given].map((value) =>
    Array.isArray(value) && Array.isArray(asked) ? `${value.length} items` : brief(value),
  );
  const silently = attempt.prose ? "without saying so" : "without a word";
  return { kind: "substituted", path, message: `Asked for ${wanted}, and the call has ${got} ${silently}.` };
}
