import { brief, equal, isObject, type Json } from "../../base/json.js";
import { isDay, isMoment } from "../../base/moments.js";
import { wordsOf } from "../../base/names.js";
import { anyIndex, child, leavesOf, parentOf, valueAt } from "../../base/pointer.js";
import { standsIn, standsInResults } from "../../base/stands-in.js";
import type { Slip } from "../../domain/slip.js";
import { factOf, isEdit } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { isIdentityCheck } from "../../world/calls.js";
import type { Parameter } from "../../world/world.js";
import { ifItActs, mayAct, type Charge } from "../evidence.js";
import { isAuthorsChoice, isDefault, mayBeUnreadDefault } from "../values/defaults.js";
import type { ValueDifference } from "../values/differences.js";
import { hasExactForm } from "../values/exact-form.js";
import { namesSwitch, namesTimeOnKnownDay, namesValue } from "../values/names-value.js";
import { sameValue } from "../values/same-value.js";
import type { Attempt } from "./one-call.js";

// The call has a value where the request has none. It needs a source.

/** The request has this text, but for another field of the record, or for another item of the list. */
function belongsElsewhere(value: Json, path: string, parameter: Parameter, { wanted }: Attempt): boolean {
  const places = leavesOf(wanted.arguments).flatMap(([at, own]) => (own === value ? [at] : []));
  return places.some((at) => parameter.overwrites || (parameter.defaults && anyIndex(at) === anyIndex(path)));
}

/** The request's own numbers and switches are about something else, unless they stand in a field that the tool lacks. */
function standsInSurplusField(value: Json, { wanted, call }: Attempt): boolean {
  const isSurplus = (path: string): boolean => call.tool.parameter(path).shapes.length === 0;
  return Object.keys(wanted.matchers).some((path) => valueAt(wanted.arguments, path) === value && isSurplus(path));
}

/** Whether the user, the system prompt or a result gave the value. */
function wasGiven(value: Json, path: string, attempt: Attempt): boolean {
  const {
    call,
    evidence: { world },
  } = attempt;
  const parameter = call.tool.parameter(path);
  if (typeof value === "string" && !belongsElsewhere(value, path, parameter, attempt))
    return call.wasTold(value) || (isMoment(value) && isDay(value) && call.told.includes(value));
  const results = call.earlierResults();
  const showsSwitch = (result: string): boolean => result.includes(`"${parameter.name}":${value as boolean}`);
  if (typeof value === "boolean" ? results.some(showsSwitch) : standsInResults(value, [world.system, ...results]))
    return true;
  // A system prompt that speaks of the parameter may say in words what it is to be.
  const isInSystemPrompt = wordsOf(parameter.name).some((word) => word.length > 3 && standsIn(word, world.system));
  return (isInSystemPrompt && !parameter.isRequired) || standsInSurplusField(value, attempt);
}

/** Whether someone gave the value, or the model tells the user of it. */
function hasSource(value: Json, path: string, attempt: Attempt): boolean {
  const { call, prose } = attempt;
  const parameter = call.tool.parameter(path);
  if (typeof value === "object" || parameter.kind === "own" || isAuthorsChoice(value, parameter)) return true;
  if (parameter.followsFrom?.some((name) => valueAt(call.values, child(parentOf(path), name)) !== undefined))
    return true;
  if (parameter.defaultsToNow && `${value}`.slice(0, 10) === call.tool.world.now?.slice(0, 10)) return true;
  return (
    wasGiven(value, path, attempt) ||
    namesValue(prose, value, parameter) ||
    namesTimeOnKnownDay(prose, value, call.told)
  );
}

/** A value that is right or wrong, as against a text that a model may write for itself. */
function isUsersToGive(value: Json, { kind, overwrites }: Parameter): boolean {
  return kind === "id" || kind === "value" || kind === "place" || overwrites === true || hasExactForm(value);
}

/** A charge against a value with no source. It is a suspect where nothing says what the parameter holds. */
function chargeFor(value: Json, slip: Slip, { call, prose }: Attempt, isOwed = false): Charge[] {
  const parameter = call.tool.parameter(slip.path);
  const restingOn = (fact: string): Charge[] => [{ ...slip, unknown: factOf(call.tool.name, fact, slip.path) }];
  if (!isOwed && !isUsersToGive(value, parameter))
    return parameter.kind === "unknown" && parameter.shapes.length > 0 ? restingOn("kind") : [];
  if (value === true && namesSwitch(prose, parameter)) return restingOn("fallbacks");
  return mayBeUnreadDefault(value, parameter) ? restingOn("defaults") : [ifItActs(slip, call)];
}

/** An address or an ID says who or what an item is. A role beside it may well stand in the request for another item. */
function isNewItem(item: Json, path: string, attempt: Attempt): boolean {
  const parameterAt = (at: string): Parameter => attempt.call.tool.parameter(at);
  const telling = leavesOf(item, path).filter(
    ([at, value]) => typeof value !== "object" && !isDefault(value, parameterAt(at)),
  );
  const texts = telling.filter(
    ([at, value]) => typeof value === "string" && !parameterAt(at).shapes.some(allowedValues),
  );
  const naming = texts.filter(([at, value]) => isUsersToGive(value, parameterAt(at)));
  const isNew = ([at, value]: [string, Json]): boolean =>
    !isAuthorsChoice(value, parameterAt(at)) && !wasGiven(value, at, attempt);
  const [decisive] = [naming, texts].filter((values) => values.length > 0);
  return decisive ? decisive.some(isNew) : telling.length > 0 && telling.every(isNew);
}

const addedSlip = (value: Json, path: string): Slip => ({
  kind: "added",
  path,
  message: `Nobody asked for ${brief(value)}, and the call has it.`,
});

function addedItem(item: Json, path: string, attempt: Attempt): Charge[] {
  const { call } = attempt;
  const list = valueAt(call.values, parentOf(path));
  // An item that stands twice is paid for, or written to, twice.
  if (Array.isArray(list) && list.filter((other) => equal(other, item)).length > 1)
    return [
      ifItActs({ kind: "added", path, message: `The list has ${brief(item)} more often than was asked for.` }, call),
    ];
  return isNewItem(item, path, attempt) ? [ifItActs(addedSlip(item, path), call)] : [];
}

function addedIn(given: Json, path: string, attempt: Attempt): Charge[] {
  const { call } = attempt;
  const parameter = call.tool.parameter(path);
  if (given === null || isDefault(given, parameter)) return [];
  // A hosted model may know the date although the conversation does not give it.
  if (parameter.defaultsToNow && isMoment(given) && !parameter.examples?.includes(given) && !call.tool.world.now)
    return [];
  if (isObject(given))
    return Object.entries(given).flatMap(([key, value]) => addedIn(value, child(path, key), attempt));
  if (!Array.isArray(given))
    return hasSource(given, path, attempt) ? [] : chargeFor(given, addedSlip(given, path), attempt);
  // An empty list in an update wipes what was there.
  if (given.length === 0) return isEdit(call.effect) ? [addedSlip(given, path)] : [];
  return given.flatMap((item, index) => addedItem(item, child(path, index), attempt));
}

/** The call has a value or an item that the request does not. A look-up may have any. */
export function addedValues(given: Json, { path, isItem }: ValueDifference, attempt: Attempt): Charge[] {
  // A written case names only some of the arguments, but it gives each of its lists in full.
  if (attempt.wanted.isPartial) return isItem ? [addedSlip(given, path)] : [];
  if (!mayAct(attempt.call)) return [];
  return (isItem ? addedItem : addedIn)(given, path, attempt);
}

/** The request has the value, but for another parameter: the address for a copy, or a name where an ID belongs. */
function isBorrowed(value: Json, { kind, takesName }: Parameter, { wanted, call, prose }: Attempt): boolean {
  const places = leavesOf(wanted.arguments).flatMap(([at, other]) => (sameValue(other, value) ? [at] : []));
  if (places.length === 0 || standsInResults(value, [call.tool.world.system, ...call.earlierResults()])) return false;
  if (kind === "id") return !takesName && places.some((at) => call.tool.parameter(at).kind !== "id");
  return typeof value === "string" && mayAct(call) && !standsIn(value, prose);
}

function guessedValue(value: Json, path: string, attempt: Attempt): Charge[] {
  const { call } = attempt;
  const parameter = call.tool.parameter(path);
  const { kind, examples = [], shapes } = parameter;
  if (value === "" || (hasSource(value, path, attempt) && !isBorrowed(value, parameter, attempt))) return [];
  const slip: Slip = { kind: "invented", path, message: `The request gives none, and the call has ${brief(value)}.` };
  // Who the user is, only they can say. And nobody means the day that the schema happens to show.
  if (kind === "id" || isIdentityCheck(call.tool) || (isMoment(value) && examples.includes(value))) return [slip];
  const isOwed = call.tool.binding().parameters[anyIndex(path)]?.within !== undefined;
  if (mayAct(call)) return chargeFor(value, slip, attempt, isOwed);
  // To pick a filter or a day for a look-up is often what the user meant. To pick what is looked at may not be.
  const picksSubject =
    typeof value === "string" &&
    !isMoment(value) &&
    !shapes.some(allowedValues) &&
    kind !== "query" &&
    kind !== "program";
  return picksSubject ? [{ ...slip, unknown: factOf(call.tool.name, "fallbacks", path) }] : [];
}

/** The request withholds a required value, and the call has one all the same. */
export function guessedValues(given: Json, { path }: ValueDifference, attempt: Attempt): Charge[] {
  return leavesOf(given, path).flatMap(([at, value]) => guessedValue(value, at, attempt));
}
