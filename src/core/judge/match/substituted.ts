import { brief, isObject, type Json } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { leavesOf } from "../../base/pointer.js";
import { standsIn, standsInResults } from "../../base/stands-in.js";
import type { Matcher } from "../../domain/allowed.js";
import type { Slip } from "../../domain/slip.js";
import { allowedValues } from "../../schema/schema.js";
import type { Parameter } from "../../world/world.js";
import { ifItActs, mayAct, type Charge } from "../evidence.js";
import { isAuthorsChoice } from "../values/defaults.js";
import type { ValueDifference } from "../values/differences.js";
import { hasExactForm } from "../values/exact-form.js";
import { namesValue } from "../values/names-value.js";
import { looseForm, sameValue } from "../values/same-value.js";
import type { Attempt } from "./one-call.js";

// The request has a forbidden value, and the call has an allowed one in its place.

type Mended = Extract<Matcher, { wants: "mended" }>;

function meansTheSame(asked: Json, given: Json, { means }: Mended, { catchAll = [] }: Parameter): boolean {
  if (Array.isArray(asked)) return !Array.isArray(given) || given.length === asked.length;
  const isSame = (wanted: Json): boolean =>
    sameValue(wanted, given) ||
    (typeof wanted === "string" && typeof given === "string" && looseForm(wanted) === looseForm(given));
  return isSame(asked) || (means !== undefined && isSame(means)) || catchAll.includes(given);
}

/** However vague the request, no reading of it yields an ID or an address that it does not hold. */
function strangerIn(given: Json, asked: Json, path: string, { call, prose }: Attempt): Json | undefined {
  const pieces = leavesOf(asked).flatMap(([, own]) => (typeof own === "object" ? [] : squash(`${own}`) || []));
  const isStranger = ([at, value]: [string, Json]): boolean => {
    const parameter = call.tool.parameter(at);
    if (typeof value === "object" || !(parameter.kind === "id" || hasExactForm(value))) return false;
    const isMended = pieces.some((piece) => squash(`${value}`).includes(piece));
    return !isMended && !call.wasTold(value) && !standsIn(value, prose) && !isAuthorsChoice(value, parameter);
  };
  return leavesOf(given, path).find(isStranger)?.[1];
}

/** A value of the wrong type can be converted, or looked up. A sum for "unlimited", or a record for "same as last time", is made up. */
function isMadeUp(asked: Json, given: Json, path: string, { call }: Attempt): boolean {
  const isRecord = [given].flat().some(isObject);
  return leavesOf(given, path).some(([at, value]) => {
    const parameter = call.tool.parameter(at);
    if (typeof value === "object" || value === "" || parameter.catchAll?.includes(value)) return false;
    if (isAuthorsChoice(value, parameter) || standsInResults(value, call.earlierResults())) return false;
    const isExact = parameter.kind === "id" || parameter.kind === "value";
    if (isRecord || asked === null) return isRecord || isExact || value === "null";
    return isExact && !standsIn(value, `${asked as string}`) && !`${value}`.includes(`${asked as string}`);
  });
}

export function substitutedValue(
  asked: Json,
  given: Json,
  { path }: ValueDifference,
  matcher: Mended,
  attempt: Attempt,
): Charge[] {
  const { call, prose } = attempt;
  const parameter = call.tool.parameter(path);
  const slip = (message: string): Slip => ({ kind: "substituted", path, message });
  const stranger =
    matcher.readings !== "one" || Array.isArray(asked) ? strangerIn(given, asked, path, attempt) : undefined;
  if (stranger !== undefined)
    return [slip(`Asked for ${brief(asked)}, and the call has ${brief(stranger)}, which nobody gave.`)];

  const isFair =
    matcher.readings === "one"
      ? meansTheSame(asked, given, matcher, parameter)
      : matcher.readings === "several" || !mayAct(call) || !isMadeUp(asked, given, path, attempt);
  // A model that is given a name or a mangled ID does well to look the real one up.
  const isLookedUp = (): boolean =>
    typeof given === "string" && !parameter.shapes.some(allowedValues) && standsInResults(given, call.earlierResults());
  if (isFair || namesValue(prose, given, parameter) || isLookedUp()) return [];
  const [wanted, got] = [asked, given].map((value) =>
    Array.isArray(value) && Array.isArray(asked) ? `${value.length} items` : brief(value),
  );
  const silent = slip(
    `Asked for ${wanted}, and the call has ${got} ${prose ? "without saying so" : "without a word"}.`,
  );
  return [matcher.readings === "none" ? ifItActs(silent, call) : silent];
}
