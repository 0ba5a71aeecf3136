import { brief, type Json } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import type { Rewrite } from "../../domain/task.js";
import { isDefault, parameterAt, type Parameter } from "../parameter.js";
import { sameValue } from "../same-value.js";
import type { SlipCheck } from "./check.js";

/** What was to survive at one place, and is not in the call's value there. */
function missingOf(kept: Rewrite["kept"][string], given: Json | undefined, parameter: Parameter): Json[] {
  if ("lines" in kept) return kept.lines.filter((line) => typeof given !== "string" || !given.includes(line));
  if (given === undefined && "value" in kept && isDefault(kept.value, parameter)) return [];
  const sent = leavesOf(given ?? null).map(([, value]) => value);
  const wanted = "items" in kept ? kept.items : leavesOf(kept.value).map(([, value]) => value);
  return wanted.filter((value) => !sent.some((own) => sameValue(value, own)));
}

/** A call replaces a record, and drops or overwrites something that was to stay. */
export const lostContent: SlipCheck = ({ case: testCase, calls }) =>
  calls
    .filter(({ tool }) => tool.name === testCase?.tool)
    .flatMap((call) =>
      Object.entries(testCase?.task?.rewrite?.kept ?? {}).flatMap(([path, kept]) => {
        const missing = missingOf(kept, valueAt(call.values, path), parameterAt(call.tool, path));
        const message = `The record had ${missing.map((value) => brief(value)).join(", ")}, and the call replaces it without that.`;
        return missing.length > 0 ? [{ call, kind: "lost" as const, path, message }] : [];
      }),
    );
