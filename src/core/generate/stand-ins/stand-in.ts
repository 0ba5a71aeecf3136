import { applyEdits, modify } from "jsonc-parser";
import { parseJson, type Json, type JsonObject } from "../../base/json.js";
import { isIdName, wordsOf } from "../../base/names.js";
import { keysOf, leavesOf, nameAt } from "../../base/pointer.js";
import type { Request } from "../../domain/case.js";
import { sameValue } from "../../judge/same-value.js";
import { isAskedFor } from "../../judge/slips/check.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import type { Tool } from "../../schema/tools.js";
import { fits } from "../../schema/validate/fits.js";
import { effectOfCall } from "../../world/draft/effects.js";
import { isMoneyName } from "../../world/draft/meaning.js";
import { listsRecords, nounOf } from "../../world/draft/purpose.js";
import { scalarsFor } from "../../world/draft/values/choices.js";
import { someValues } from "../values.js";
import { factsOf, factsOfAction, type Facts, type LookUp } from "./facts.js";
import { resultInShape } from "./from-output-schema.js";

/** What the tool is named for, such as a balance, in a form that lets the request go ahead. */
function namedFields({ name }: Tool, values: JsonObject): JsonObject {
  const largestSum = Math.max(
    100,
    ...Object.entries(values).map(([key, value]) => (isMoneyName(key) && Number(value)) || 0),
  );
  const fields = wordsOf(name).flatMap((word): [string, Json][] => {
    if (word === "balance") return [[word, 10 * largestSum]];
    if (/^(availab|eligib|refundable|stock)/.test(word))
      return [[word.replace(/ility$/, "le").replace("stock", "in_stock"), true]];
    const key = word === "me" || word === "whoami" ? "username" : word;
    const [usual] = /^(email|phone|url|username|timezone)$/.test(key)
      ? scalarsFor({ at: "", type: ["string"] }, key)
      : [];
    return usual === undefined ? [] : [[key, usual]];
  });
  return Object.fromEntries(fields);
}

function plainResult({ tool }: LookUp, { values, exists, newValues }: Facts): Json {
  const record = {
    ...(!newValues.includes("active") && { status: "active" }),
    ...namedFields(tool, values),
    ...values,
  };
  if (listsRecords(tool)) return { results: exists ? [record] : [] };
  return exists ? record : { found: false };
}

/** The result of a call for which the user wrote none. One that acts succeeds. The same case and call always get the same one. */
export function madeUpResult(lookUp: LookUp, testCase: Request, tools: Tool[], overrides?: Partial<Facts>): string {
  const schema = outputSchemaOf(lookUp.tool);
  const acts = effectOfCall(lookUp.tool, lookUp.values) === "acts";
  if (acts && !schema) return JSON.stringify({ ok: true });
  const known = acts ? factsOfAction(lookUp.values) : factsOf(lookUp, testCase, tools);
  const facts = { ...known, ...overrides };
  if (!schema || (!facts.exists && !listsRecords(lookUp.tool))) return JSON.stringify(plainResult(lookUp, facts));
  const shaped = resultInShape(schema, facts, nounOf(lookUp.tool));
  const [anyValid = shaped] = fits(schema, shaped, false) ? [shaped] : someValues(schema, "", 1);
  return JSON.stringify(anyValid);
}

/**
 * A result from the suite, made to agree with a generated request: the first record in it gets the IDs that the request
 * or the look-up names. It is edited as text, which keeps every other digit and key as the user wrote it.
 */
export function withRequestedIds(result: string, lookUp: LookUp, testCase: Request, tools: Tool[]): string {
  const written = parseJson(result);
  if (typeof written !== "object" || written === null) return result;
  const facts = factsOf(lookUp, testCase, tools);
  const noun = nounOf(lookUp.tool);
  const ids = Object.entries(facts.values).filter(
    ([name, id]) => isIdName(name) && (isAskedFor(id, testCase) || lookUp.values[name] === id),
  );
  return ids.reduce((text, [name, id]) => {
    const isItsField = (path: string): boolean =>
      nameAt(path) === name || (nameAt(path) === "id" && wordsOf(name).at(-2) === noun);
    const fields = leavesOf(written).filter(([path]) => isItsField(path));
    const [nearest] = fields.toSorted(([a], [b]) => keysOf(a).length - keysOf(b).length);
    if (!nearest || fields.some(([, value]) => sameValue(value, id))) return text;
    const keys = keysOf(nearest[0]).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    return applyEdits(text, modify(text, keys, id, {}));
  }, result);
}
