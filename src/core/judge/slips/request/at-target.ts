import { brief, isObject, type Json } from "../../../base/json.js";
import { leavesOf, nameAt, valueAt } from "../../../base/pointer.js";
import type { Note, Target } from "../../../domain/case.js";
import type { Slip } from "../../../domain/slip.js";
import { followsFrom, isIdName } from "../../../prose/meaning.js";
import { allowedValues } from "../../../schema/schema.js";
import type { ValueDifference } from "../../differences.js";
import { isDefault, isDocumentedChoice, parameterAt } from "../../parameter.js";
import { looseForm, sameValue } from "../../same-value.js";
import { namesValue, standsIn } from "../../stands-in.js";
import { isOwnId } from "../invented-ids.js";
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

function isInvented(value: Json, path: string, { asked, call, prose, system }: Attempt): boolean {
  const parameter = parameterAt(call.tool, path);
  const { name, isExact, shapes } = parameter;
  if (typeof value === "object" || value === "" || !isExact || isOwnId(parameter, call.tool)) return false;
  // To pick a filter or a day for a look-up harms nothing, and is often what the user meant.
  if (call.effect !== "acts" && !isIdName(name)) return false;
  const isStatedDefault = parameter.defaults.length > 0 || shapes.some((shape) => allowedValues(shape)?.length === 1);
  if ((isStatedDefault && isDefault(value, parameter)) || isDocumentedChoice(value, parameter, call.tool)) return false;
  const others = leavesOf(asked);
  if (
    followsFrom(
      name,
      others.map(([at]) => nameAt(at)),
    ) ||
    namesValue(prose, value, parameter)
  )
    return false;

  const isOtherValueAsId =
    isIdName(name) && others.some(([at, other]) => !isIdName(nameAt(at)) && sameValue(other, value));
  const isInResult = call.earlierResults.some((result) => standsIn(value, result));
  if (isOtherValueAsId && !/\b(name|title|slug|label)\b/i.test(parameter.description)) return !isInResult;
  // The request's own numbers are all about something else, so a number must come from elsewhere.
  const sources = typeof value === "string" ? call.told : [system, ...call.earlierResults].join("\n");
  return !standsIn(value, sources) && !dayStandsIn(value, sources);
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

/** The request asks for a forbidden value, and the call has another without saying so. */
export function substitutedSlip(
  asked: Json,
  given: Json,
  { path }: ValueDifference,
  target: Target,
  attempt: Attempt,
): Slip | undefined {
  const parameter = parameterAt(attempt.call.tool, path);
  if (isFairReading(asked, given, attempt.case.notes?.[target.path] ?? {}, target)) return undefined;
  if (namesValue(attempt.prose, given, parameter)) return undefined;
  // A model that is given a name or a mangled ID does well to look the real one up.
  const namesRecord = typeof given === "string" && !parameter.shapes.some(allowedValues);
  if (namesRecord && attempt.call.earlierResults.some((result) => standsIn(given, result))) return undefined;
  const [wanted, got] = [asked, given].map((value) => (Array.isArray(value) ? `${value.length} items` : brief(value)));
  const silently = attempt.prose ? "without saying so" : "without a word";
  return { kind: "substituted", path, message: `Asked for ${wanted}, and the call has ${got} ${silently}.` };
}
