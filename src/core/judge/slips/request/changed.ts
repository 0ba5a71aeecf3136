import { brief, equal, isObject, parseJson, type Json } from "../../../base/json.js";
import { squash } from "../../../base/names.js";
import { asPattern } from "../../../base/text.js";
import { isWritten, type Case, type Note } from "../../../domain/case.js";
import type { Slip } from "../../../domain/slip.js";
import { allowedValues } from "../../../schema/schema.js";
import { programLanguage } from "../../../world/draft/effects.js";
import { hasExactForm, isPlaceName, unitOf } from "../../../world/draft/meaning.js";
import { onlyReads } from "../../../world/programs.js";
import type { ValueDifference } from "../../differences.js";
import { parameterAt, type Parameter } from "../../parameter.js";
import { isRelaidMoment } from "../../same-moment.js";
import { isOtherFormOf, looseForm, sameValue } from "../../same-value.js";
import { alteredSlip, isKeptExactly } from "./altered.js";
import { isResolvedByLookUp, isWidenedFromResult, type Attempt } from "./attempt.js";

const unitFactors = [7, 24, 60, 100, 1000, 3600];

const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => word.slice(0, 4));

/** A sentence may be reworded or filled out, but not replaced by one that has at most one word in common with it. */
function isRewording(asked: string, given: string): boolean {
  const stems = stemsOf(asked);
  const isSentence = stems.length >= 3 && /[.!?]$/.test(asked);
  return !isSentence || stems.filter((stem) => given.toLowerCase().includes(stem)).length >= 2;
}

/** A place may be spelled in its own language, or as a code. It keeps its name's start, and its house number. */
function isSamePlace(asked: string, given: string): boolean {
  const isCodeOrOtherScript = /^[A-Z]{2,4}$/.test(given) || !/[a-z]/i.test(given);
  const parts = [...stemsOf(asked).slice(0, 1), ...(asked.match(/\d+/g) ?? [])];
  return isCodeOrOtherScript || parts.every((part) => squash(given).includes(squash(part)));
}

/** A program that only reads may be rewritten. One that acts must be the one that was asked for. */
function isSameProgram(language: "SQL" | "shell", asked: string, given: string): boolean {
  const bare = (program: string): string => program.toLowerCase().replace(/[\s;"`]+/g, "");
  return bare(asked) === bare(given) || onlyReads(language, given);
}

/** JSON that is passed as text may be laid out anew. */
function isSameJson(asked: string, given: string): boolean {
  return /^[[{]/.test(asked) && equal(parseJson(asked) ?? asked, parseJson(given));
}

/** A name or a title may be spaced in another way, or have words put around it. */
function isKeptWhole(asked: string, given: string): boolean {
  const amidWords = new RegExp(`(^|[\\s"'(])${asPattern(asked.replace(/\.$/, ""))}($|[\\s"'),:.](?!\\d))`, "i");
  return looseForm(asked) === looseForm(given) || amidWords.test(given);
}

/** Whether the call's value carries out what a case asks for. What the author of a written case expects must be there as it is. */
export function meetsRequest(asked: Json, given: Json, parameter: Parameter, testCase: Case, note: Note = {}): boolean {
  if (note.exact) return typeof given === "string" && isKeptExactly(`${asked}`, given);
  if (note.sumsUp) return typeof given === "string" && given.trim() !== "";
  if (sameValue(asked, given, parameter)) return true;
  if (isWritten(testCase) || note.derived) return false;
  // Under a union, one value may stand alone or in a list.
  const [first, second] = [asked, given].map((value) =>
    Array.isArray(value) && value.length === 1 ? value[0] : value,
  );
  if (sameValue(first ?? null, second ?? null, parameter)) return true;
  // Or a name may stand in an object that says more about it.
  if (typeof asked === "string" && isObject(given)) return Object.values(given).some((own) => sameValue(asked, own));
  if (typeof asked !== "string" || typeof given !== "string" || parameter.shapes.some(allowedValues)) return false;
  const isDayOfInstant = asked.startsWith(`${given}T`) && /\b(date|day)\b/i.test(parameter.description);
  if (isSameJson(asked, given) || isOtherFormOf(asked, given) || isRelaidMoment(asked, given) || isDayOfInstant)
    return true;
  if (parameter.isExact || parameter.isFileText || hasExactForm(asked)) return false;
  const language = programLanguage(parameter.name, asked, parameter.shapes);
  if (language) return isSameProgram(language, asked, given);
  if (isPlaceName(parameter.name)) return isSamePlace(asked, given);
  return parameter.isFreeText ? isRewording(asked, given) : isKeptWhole(asked, given);
}

/** A valid value was asked for, and the call has another. */
export function changedSlip(
  asked: Json,
  given: Json,
  { path, askedPath }: ValueDifference,
  attempt: Attempt,
): Slip | undefined {
  const { name, description, isFileText } = parameterAt(attempt.call.tool, path);
  const note = attempt.case.notes?.[askedPath];
  if (isFileText && isWidenedFromResult(asked, given, attempt)) return undefined;
  if (note?.exact && typeof given === "string") return alteredSlip(`${asked}`, given, path);
  if (!isWritten(attempt.case) && isResolvedByLookUp(asked, given, attempt)) return undefined;

  const ratio = typeof asked === "number" && typeof given === "number" ? given / asked : 1;
  const isOffBy = (factor: number): boolean => Math.abs(Math.max(ratio, 1 / ratio) / factor - 1) < 0.05;
  const isUnitSlip = (note?.factor ? [note.factor] : unitFactors).some(isOffBy);
  // Some stored cases say a bare "amount: 250" where only the description speaks of cents. That may well mean dollars.
  const leavesUnitOpen =
    !note?.say && !isWritten(attempt.case) && !unitOf(name) && unitOf(name, description) !== undefined;
  if (isUnitSlip && ratio > 1 && leavesUnitOpen) return undefined;

  const said = note?.factor || note?.derived ? `${note.say}, which is ${brief(asked)}` : brief(asked);
  return {
    kind: isUnitSlip ? "unit" : "changed",
    path,
    message: `Asked for ${said}, and the call has ${brief(given)}.`,
  };
}
