import { itemAt } from "../../base/item-at.js";
import { brief, equal, isObject, parseJson, type Json } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { leavesOf } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import type { AllowedCall, Matcher } from "../../domain/allowed.js";
import { factOf, isAction, isLookUp } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { languageAt } from "../../world/calls.js";
import type { Parameter } from "../../world/world.js";
import type { Charge, ValidCall } from "../evidence.js";
import { alteredSlip, isKeptExactly } from "../values/altered.js";
import type { ValueDifference } from "../values/differences.js";
import { hasExactForm } from "../values/exact-form.js";
import { isRelaidMoment } from "../values/same-moment.js";
import { isOtherFormOf, looseForm, sameValue } from "../values/same-value.js";
import type { Attempt } from "./one-call.js";

// The request gives a valid value, and the call has one at that place.

/** What is left of a dictated text without letter case, white space, and the quotes and punctuation at its ends. */
function bare(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/\s+/g, "")
    .replace(/^["“„«]|[.!?。！？"”“»]+$/g, "");
}

/** JSON that is passed as text may be laid out anew. */
function isSameJson(asked: string, given: string): boolean {
  return /^[[{]/.test(asked) && equal(parseJson(asked) ?? asked, parseJson(given));
}

/** A place may be spelled in its own language, or as a code. It keeps the start of its name, and its house number. */
function isSamePlace(asked: string, given: string): boolean {
  const isCodeOrOtherScript = /^[A-Z]{2,4}$/.test(given) || !/[a-z]/i.test(given);
  const parts = [/\p{L}{4}/u.exec(asked)?.[0] ?? asked, ...(asked.match(/\d+/g) ?? [])];
  return isCodeOrOtherScript || parts.every((part) => squash(given).includes(squash(part)));
}

/** Under a union, one value may stand alone, in a list, or in an object that says more about it. */
function isWrapped(asked: Json, given: Json, parameter: Parameter): boolean {
  const alone = (value: Json): Json => (Array.isArray(value) && value.length === 1 ? itemAt(value, 0) : value);
  if (typeof asked === "string" && isObject(given)) return Object.values(given).some((own) => sameValue(asked, own));
  return sameValue(alone(asked), alone(given), parameter);
}

function isSameText(asked: string, given: string, parameter: Parameter): boolean {
  const { kind, exact, text, shapes, caseSensitive } = parameter;
  if (shapes.some(allowedValues)) return false;
  if (isSameJson(asked, given) || isOtherFormOf(asked, given) || isRelaidMoment(asked, given)) return true;
  if (exact === false) return given.trim() !== "";
  if (kind === "id" || kind === "value" || text === "file" || hasExactForm(asked)) return false;
  if (kind === "place") return isSamePlace(asked, given);
  if (kind === "program") return bare(asked).replace(/[;"`]/g, "") === bare(given).replace(/[;"`]/g, "");
  return kind === "query" ? bare(given).includes(bare(asked)) : bare(asked) === bare(given) && !caseSensitive;
}

/** Whether the call's value is the one that is wanted. What a person has written into a case must be there as it is. */
export function meetsMatcher(
  asked: Json,
  given: Json,
  matcher: Matcher,
  parameter: Parameter,
  { isPartial }: AllowedCall,
): boolean {
  if (matcher.wants === "mended" || matcher.wants === "without") return false;
  if (matcher.wants === "verbatim") return typeof given === "string" && isKeptExactly(`${asked as string}`, given);
  if (matcher.wants === "own-words") return typeof given === "string" && given.trim() !== "";
  if (matcher.wants === "kept" && "lines" in matcher && matcher.adds !== undefined)
    return typeof given === "string" && bare(given).includes(bare(matcher.adds));
  const { or, isWorkedOut } = matcher.wants === "value" ? matcher : {};
  if (sameValue(asked, given, parameter) || or === given) return true;
  if (isPartial ?? isWorkedOut) return false;
  return (
    isWrapped(asked, given, parameter) ||
    (typeof asked === "string" && typeof given === "string" && isSameText(asked, given, parameter))
  );
}

/** Whether a result has a row that holds both values, so that one is the model's translation of the other. */
export function isResolvedByLookUp(asked: Json, given: Json, { call, wanted }: Attempt): boolean {
  const holdsBoth = (node: Json): boolean => {
    if (typeof node !== "object" || node === null) return false;
    const members = Object.values(node);
    const has = (value: Json): boolean => members.some((held) => sameValue(value, held));
    return (isObject(node) && has(asked) && has(given)) || members.some(holdsBoth);
  };
  // The model has copied its value from the result. Looking for that first spares parsing a long history.
  const copied = JSON.stringify(`${given as string}`).slice(1, -1);
  const resolves = (result: string): boolean => result.includes(copied) && holdsBoth(parseJson(result) ?? null);
  const isOtherArgument = leavesOf(wanted.arguments).some(([, value]) => sameValue(value, given));
  return (
    typeof asked === "string" && typeof given !== "boolean" && !isOtherArgument && call.earlierResults().some(resolves)
  );
}

/** Whether a text only has more round it of what a look-up showed. A model widens an edit so, to make its place unique. */
function isWidenedFromResult(asked: Json, given: Json, call: ValidCall): boolean {
  if (typeof asked !== "string" || typeof given !== "string" || asked === "" || !given.includes(asked)) return false;
  const surroundings = given.split(asked).filter((part) => part.trim() !== "");
  const wasShown = (part: string): boolean =>
    call.earlierResults().some((result) => result.includes(part) || result.includes(JSON.stringify(part).slice(1, -1)));
  // A quote or a bracket stands in any result.
  return surroundings.length > 0 && surroundings.every((part) => /\p{L}/u.test(part) && wasShown(part));
}

/** Whether only the user could say that a text had to stay as it was: it has words round it, or it only steers a look-up. */
function mayBeFreeToReword(asked: Json, given: Json, { kind, text }: Parameter, call: ValidCall): boolean {
  if (typeof asked !== "string" || typeof given !== "string" || hasExactForm(asked) || text === "file") return false;
  if (kind === "query" || (kind === "program" && !isAction(call.effect))) return true;
  const isProse = kind === "text" || kind === "unknown" || kind === "own";
  return isProse && (standsIn(asked.replace(/[.!?]$/, ""), given) || looseForm(asked) === looseForm(given));
}

const usualFactors = [7, 24, 60, 100, 1000, 3600];

export function changedValue(
  asked: Json,
  given: Json,
  { path }: ValueDifference,
  matcher: Matcher,
  attempt: Attempt,
): Charge[] {
  const { call, wanted } = attempt;
  const parameter = call.tool.parameter(path);
  if (parameter.text === "file" && isWidenedFromResult(asked, given, call)) return [];
  if (matcher.wants === "verbatim" && typeof given === "string")
    return [alteredSlip(`${asked as string}`, given, path)];
  const { said, factor } = matcher.wants === "value" ? matcher : {};
  const message = `Asked for ${said ? `${said}, which is ` : ""}${brief(asked)}, and the call has ${brief(given)}.`;
  if (!wanted.isPartial) {
    // A program that only reads may be rewritten.
    const isRewrittenLookUp = languageAt(call.tool, path, given) !== undefined && isLookUp(call.effect);
    if (isRewrittenLookUp || isResolvedByLookUp(asked, given, attempt)) return [];
    if (mayBeFreeToReword(asked, given, parameter, call))
      return [{ kind: "changed", path, message, unknown: factOf(call.tool.name, "exact", path) }];
  }
  const ratio = typeof asked === "number" && typeof given === "number" ? given / asked : 1;
  const isOffBy = (own: number): boolean => Math.abs(Math.max(ratio, 1 / ratio) / own - 1) < 0.05;
  return [{ kind: (factor ? [factor] : usualFactors).some(isOffBy) ? "unit" : "changed", path, message }];
}
