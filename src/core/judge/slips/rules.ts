import { parseJson, type JsonObject } from "../../base/json.js";
import { valueAt } from "../../base/pointer.js";
import type { Message } from "../../domain/message.js";
import { mismatchesOf } from "../../schema/validate/fits.js";
import type { Evidence, ValidCall } from "../evidence.js";
import { withoutAddedNulls } from "../nulls.js";
import type { CallSlip, SlipCheck } from "./check.js";

/** A call's arguments as a schema sees them: numbers stay numbers, and the `null` of strict mode is no value. */
export function sentValuesOf({ judged, tool }: ValidCall): JsonObject {
  return withoutAddedNulls([tool.schema], parseJson(judged.arguments) ?? {}) as JsonObject;
}

function toolsCalledIn(opening: Message[]): string[] {
  return opening
    .flatMap(({ tool_calls: calls }) => (Array.isArray(calls) ? calls : []))
    .map((call) => `${valueAt(call, "/function/name")}`);
}

/** Calls of one reply run side by side, so only an earlier reply is "before". */
function skippedTools(call: ValidCall, { opening, calls, case: testCase, gaps }: Evidence): string[] {
  const due = (call.tool.rules?.after ?? []).filter((name) => testCase?.offered?.includes(name) ?? true);
  if (due.length === 0 || gaps?.lacksCalls) return [];
  const earlier = calls.filter(({ judged }) => judged.turn < call.judged.turn).map(({ tool }) => tool.name);
  const called = [...toolsCalledIn(opening), ...earlier];
  return due.filter((name) => !called.includes(name));
}

/** The suite's `rules` hold in every call, whatever was asked. No prose excuses a breach. */
export const brokenRules: SlipCheck = (evidence) =>
  evidence.calls.flatMap((call): CallSlip[] => {
    const { name, rules } = call.tool;
    if (!rules) return [];
    const breaches = rules.matches
      .flatMap((schema) => mismatchesOf(schema, sentValuesOf(call)))
      .map(({ path, message }) => ({ path, message: `A rule forbids this. ${message}` }));
    const skipped = skippedTools(call, evidence).join(" and ");
    const outOfOrder = skipped
      ? [{ path: "", message: `A rule puts ${name} after ${skipped}, which no earlier reply called.` }]
      : [];
    return [...breaches, ...outOfOrder].map((breach) => ({ kind: "rule", call, ...breach }));
  });
