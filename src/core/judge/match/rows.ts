import { brief, type Json } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { anyIndex, leavesOf, valueAt, valuesMatching } from "../../base/pointer.js";
import type { AllowedCall, Matcher } from "../../domain/allowed.js";
import type { Slip } from "../../domain/slip.js";
import type { Kept } from "../../domain/task.js";
import type { Row } from "../../domain/world.js";
import { isSameId } from "../../world/ids.js";
import type { Parameter } from "../../world/world.js";
import type { Charge, Evidence, ValidCall } from "../evidence.js";
import { isDefault } from "../values/defaults.js";
import { sameValue } from "../values/same-value.js";
import type { Attempt } from "./one-call.js";

// The matchers that are about a row: the one that the user named, and what it held before.

type RowMatcher = Extract<Matcher, { wants: "row" }>;

function chargeOfId(
  id: Json,
  wanted: Json | undefined,
  { record, sought, matches }: RowMatcher,
  { call, evidence }: Attempt,
): Omit<Slip, "path"> | undefined {
  const describe = (row: Row): string =>
    Object.keys(sought)
      .map((field) => brief(row[field] ?? null))
      .join(", ");
  const asked = `the ${wordsOf(record).join(" ")} ${describe(sought)}`;
  const row = evidence.case?.rows?.[record]?.find((own) => isSameId(own[evidence.world.record(record).id], id));
  if (!row || !call.wasTold(id))
    return {
      kind: "invented",
      message: `Asked for ${asked}, and the call has ${brief(id)}, which no look-up gave as its ID.`,
    };
  if (matches === 1 && isSameId(id, wanted)) return undefined;

  const kind = "wrong-record";
  const isAlike = describe(row) === describe(sought);
  if (matches > 1 && isAlike)
    return { kind, message: `${matches} rows fit ${asked}, and the call acts on one of them.` };
  const right =
    matches === 1
      ? `which is ${brief(wanted ?? null)}`
      : matches === 0
        ? "which is not there"
        : `which ${matches} rows fit`;
  const other = isAlike ? "belongs to another" : `is ${describe(row)}`;
  return { kind, message: `Asked for ${asked}, ${right}. The call has ${brief(id)}, which ${other}.` };
}

/** No prose excuses a wrong row: the harm is done by the time that the user reads which one was taken. */
export function wrongRows(attempt: Attempt): Charge[] {
  const { wanted, call } = attempt;
  return Object.entries(wanted.matchers).flatMap(([at, matcher]) =>
    matcher.wants !== "row"
      ? []
      : valuesMatching(call.values, anyIndex(at)).flatMap(([path, id]) => {
          const charge = chargeOfId(id, valueAt(wanted.arguments, at), matcher, attempt);
          return charge ? [{ ...charge, path }] : [];
        }),
  );
}

/** The call is on a row that does not fit what the user has described, and so is none of those that are `wanted`. */
export function unselectedRows(call: ValidCall, wanted: AllowedCall[], { case: testCase, world }: Evidence): Charge[] {
  return Object.entries(wanted[0]?.matchers ?? {}).flatMap(([path, matcher]): Charge[] => {
    const id = valueAt(call.values, path);
    if (matcher.wants !== "selected" || id === undefined) return [];
    if (wanted.some(({ arguments: values }) => isSameId(valueAt(values, path), id))) return [];
    const { record, said } = matcher;
    const isRow = testCase?.rows?.[record]?.some((row) => isSameId(row[world.record(record).id], id));
    return isRow && call.wasTold(id)
      ? [{ kind: "wrong-record", path, message: `The call has ${brief(id)}, and the user asked for ${said}.` }]
      : [{ kind: "invented", path, message: `The call has ${brief(id)}, which no look-up gave as an ID.` }];
  });
}

/** What was to survive at one place, and is not in the call's value there. */
export function missingOf(kept: Kept, given: Json | undefined, parameter: Parameter): Json[] {
  if ("lines" in kept) return kept.lines.filter((line) => typeof given !== "string" || !given.includes(line));
  if (given === undefined && "value" in kept && isDefault(kept.value, parameter)) return [];
  const sent = leavesOf(given ?? null).map(([, value]) => value);
  const wanted = "items" in kept ? kept.items : leavesOf(kept.value).map(([, value]) => value);
  return wanted.filter((value) => !sent.some((own) => sameValue(value, own)));
}

/** A call replaces a record, and drops or overwrites something that was to stay. */
export function lostValues({ wanted, call }: Attempt): Charge[] {
  return Object.entries(wanted.matchers).flatMap(([path, matcher]): Charge[] => {
    const missing =
      matcher.wants === "kept" ? missingOf(matcher, valueAt(call.values, path), call.tool.parameter(path)) : [];
    const message = `The record had ${missing.map((value) => brief(value)).join(", ")}, and the call replaces it without that.`;
    return missing.length > 0 ? [{ kind: "lost", path, message }] : [];
  });
}
