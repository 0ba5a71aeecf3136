import { isObject, parseJson, type Json, type JsonObject } from "../../../base/json.js";
import type { Case } from "../../../domain/case.js";
import type { ValidCall } from "../../evidence.js";
import { sameValue } from "../../same-value.js";
import { isAskedFor } from "../check.js";

/** One attempt to carry out a case's request, as the checks of single values see it. */
export interface Attempt {
  case: Case;
  /** The case's arguments, with each integer past 2^53 as a string of digits. */
  asked: JsonObject;
  call: ValidCall;
  /** All that the model wrote in the conversation. */
  prose: string;
  system: string;
}

/** Whether a result has a record that holds both values, so that one is the model's translation of the other. */
export function isResolvedByLookUp(asked: Json, given: Json, { call, case: testCase }: Attempt): boolean {
  const holdsBoth = (node: Json): boolean => {
    if (typeof node !== "object" || node === null) return false;
    const members = Object.values(node);
    const has = (value: Json): boolean => members.some((held) => sameValue(value, held));
    return (isObject(node) && has(asked) && has(given)) || members.some(holdsBoth);
  };
  const isNameOrId = typeof asked === "string" && typeof given !== "boolean";
  // The model has copied its value from the result. Looking for that first spares parsing a long history.
  const copied = JSON.stringify(`${given}`).slice(1, -1);
  const resolves = (result: string): boolean => result.includes(copied) && holdsBoth(parseJson(result) ?? null);
  return isNameOrId && call.earlierResults.some(resolves) && !isAskedFor(given, testCase);
}

/** Whether a text only has more round it of what a look-up showed. A model widens an edit so, to make its place unique. */
export function isWidenedFromResult(asked: Json, given: Json, { call }: Attempt): boolean {
  if (typeof asked !== "string" || typeof given !== "string" || asked === "" || !given.includes(asked)) return false;
  const surroundings = given.split(asked).filter((part) => part.trim() !== "");
  const wasShown = (part: string): boolean =>
    call.earlierResults.some((result) => result.includes(part) || result.includes(JSON.stringify(part).slice(1, -1)));
  // A quote or a bracket stands in any result.
  return surroundings.length > 0 && surroundings.every((part) => /\p{L}/u.test(part) && wasShown(part));
}
