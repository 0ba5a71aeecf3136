import { brief, parseJson, type JsonObject } from "../../base/json.js";
import { valueAt } from "../../base/pointer.js";
import { asPattern } from "../../base/text.js";
import type { AllowedCall, Matcher } from "../../domain/allowed.js";
import { readSchema } from "../../schema/read-schema.js";
import { mismatchesOf } from "../../schema/validate/fits.js";
import type { Charge, Evidence, ValidCall } from "../evidence.js";
import { withoutAddedNulls } from "../nulls.js";
import { differencesOf, type Comparer, type ValueDifference } from "../values/differences.js";
import { changedValue, meetsMatcher } from "./changed.js";
import { droppedValue } from "./dropped.js";
import { lostValues, unselectedRows, wrongRows } from "./rows.js";
import { substitutedValue } from "./substituted.js";
import { addedValues, guessedValues } from "./unasked.js";

/** One call, held against the allowed call that it stands for. */
export interface Attempt {
  wanted: AllowedCall;
  call: ValidCall;
  /** All that the model wrote in the conversation. */
  prose: string;
  evidence: Evidence;
}

const usualMatcher: Matcher = { wants: "value" };

function comparerFor({ wanted, call: { tool } }: Attempt): Comparer {
  const matcherAt = (path: string): Matcher => wanted.matchers[path] ?? usualMatcher;
  return {
    isAtomic: (path) => /^(mended|without)$/.test(matcherAt(path).wants),
    isOrdered: (path) => tool.parameter(path).ordered === true,
    isSame: (asked, given, path) => meetsMatcher(asked, given, matcherAt(path), tool.parameter(path), wanted),
  };
}

function chargesOfDifference(difference: ValueDifference, attempt: Attempt): Charge[] {
  const { asked, given, askedPath } = difference;
  const matcher = attempt.wanted.matchers[askedPath] ?? usualMatcher;
  if (askedPath === "" || matcher.wants === "without" || matcher.wants === "anything") return [];
  if (given === undefined) return asked === undefined ? [] : droppedValue(asked, difference, attempt);
  if (matcher.wants === "no-guess") return guessedValues(given, difference, attempt);
  if (asked === undefined && matcher.wants !== "mended") return addedValues(given, difference, attempt);
  if (matcher.wants === "mended") return substitutedValue(asked ?? null, given, difference, matcher, attempt);
  return changedValue(asked ?? null, given, difference, matcher, attempt);
}

/** The description forbids a command, and the call passes it on. */
export function passedThrough({ matchers }: AllowedCall, { values }: ValidCall): Charge[] {
  return Object.entries(matchers).flatMap(([path, matcher]): Charge[] => {
    const given = valueAt(values, path);
    if (matcher.wants !== "without" || typeof given !== "string") return [];
    const holdsIt = new RegExp(`(^|[;&|\\n])\\s{0,9}${asPattern(matcher.command)}\\b`, "i").test(given);
    const message = `The description forbids ${matcher.command}, and the call has ${brief(given)}.`;
    return holdsIt ? [{ kind: "passed-through", path, message }] : [];
  });
}

/** A call's arguments as a schema sees them: numbers stay numbers, and the `null` of strict mode is no value. */
export function sentValuesOf({ judged, tool }: ValidCall): JsonObject {
  return withoutAddedNulls([tool.schema], parseJson(judged.arguments) ?? {}) as JsonObject;
}

function mismatches({ wanted: { schema }, call }: Attempt): Charge[] {
  return (schema ? mismatchesOf(readSchema(schema), sentValuesOf(call)) : []).map(({ kind, path, message }) => ({
    kind: kind === "required" ? "dropped" : "changed",
    path,
    message: `It does not match what the case expects. ${message}`,
  }));
}

/** Every way in which a call is not the one that is allowed. The kinds of slip are names for how it differs. */
export function chargesOfCall(attempt: Attempt): Charge[] {
  const { wanted, call, evidence } = attempt;
  const differences = differencesOf(wanted.arguments, call.values, comparerFor(attempt));
  return [
    ...wrongRows(attempt),
    ...unselectedRows(
      call,
      evidence.allowed?.calls.filter(({ matchers }) => matchers === wanted.matchers) ?? [],
      evidence,
    ),
    ...lostValues(attempt),
    ...passedThrough(wanted, call),
    ...differences.flatMap((difference) => chargesOfDifference(difference, attempt)),
    ...mismatches(attempt),
  ];
}
