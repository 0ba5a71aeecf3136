import { brief, distinct, type Json, type JsonObject } from "../../base/json.js";
import { child, valueAt } from "../../base/pointer.js";
import { groupsBefore, type Rule } from "../../domain/rule.js";
import type { Slip } from "../../domain/slip.js";
import type { Row } from "../../domain/world.js";
import { mismatchesOf } from "../../schema/validate/fits.js";
import { ownReferencesOf } from "../../world/calls.js";
import { variablesOf } from "../../world/conversation.js";
import { clausesOf, holds, namesIn, type Variables } from "../../world/expressions.js";
import { gotError, type CallCharge, type Check, type Evidence, type ValidCall } from "../evidence.js";
import { sentValuesOf } from "../match/one-call.js";
import { identifiedUser, shownRow } from "./shown-rows.js";

// The rules hold in every call, whatever was asked. No prose excuses a breach.

type Breach = Pick<Slip, "path" | "message">;

function mismatches(call: ValidCall): Breach[] {
  return call.tool.rules.matches
    .flatMap((schema) => mismatchesOf(schema, sentValuesOf(call)))
    .map(({ path, message }) => ({ path, message: `A rule forbids this. ${message}` }));
}

/** Calls of one reply run side by side, so only an earlier reply is "before". A log may lack a call's result. */
function skippedCalls(call: ValidCall, rule: Rule, { past, calls, case: testCase, gaps }: Evidence): Breach[] {
  const due = groupsBefore(rule).filter((group) => group.some((name) => testCase?.offered?.includes(name) ?? true));
  if (due.length === 0 || gaps?.lacksCalls) return [];
  const earlier = [
    ...past.flatMap((reply) => reply.calls),
    ...calls.filter(({ judged }) => judged.turn < call.judged.turn),
  ];
  const isMet = (group: string[]): boolean => earlier.some((own) => group.includes(own.tool.name) && !gotError(own));
  const skipped = due.filter((group) => !isMet(group));
  const wasTried = earlier.some(({ tool }) => skipped.flat().includes(tool.name));
  const names = skipped.map((group) => group.join(" or ")).join(" and ");
  const message = `A rule puts ${call.tool.name} after ${names}, which ${wasTried ? "had not succeeded" : "no earlier reply called"}.`;
  return skipped.length > 0 ? [{ path: "", message }] : [];
}

/** A row counts as the model was shown it, or else as it would have been, had it looked. */
function variablesAt(call: ValidCall, evidence: Evidence): Variables {
  const { world } = call.tool;
  const rowOf = (record: string, id: Json): Row | undefined => {
    const [held, shown] = [evidence.rowAt?.(call.judged.turn, record, id), shownRow(world.record(record), id, call)];
    return (held ?? shown) ? { ...held, ...shown } : undefined;
  };
  const { user } = evidence.case ?? {};
  const ofUser = user ? rowOf(user.record, user.id) : identifiedUser(call, evidence);
  const now = call.turn.logged?.time ?? world.now;
  return { ...variablesOf({ tool: call.tool, values: sentValuesOf(call) }, rowOf), user: ofUser, now };
}

/** A clause is judged only where all its facts are known. */
function unmetClauses(call: ValidCall, { requires }: Rule, evidence: Evidence): Breach[] {
  if (requires === undefined) return [];
  const variables = variablesAt(call, evidence);
  const unmet = clausesOf(requires).find((clause) => holds(clause, variables, call.tool.world) === false);
  if (unmet === undefined) return [];
  const facts = distinct(namesIn(unmet)).flatMap((chain) => {
    const value = valueAt(variables as JsonObject, chain.reduce(child, ""));
    return value === undefined || typeof value === "object" ? [] : [`${chain.join(".")} is ${brief(value)}`];
  });
  return [{ path: "", message: `A rule requires ${unmet}${facts.length > 0 ? `, and ${facts.join(", ")}` : ""}.` }];
}

/** A yes counts if it came once the rows of the call were known. A log need only show an exchange with the user. */
function missingYes(call: ValidCall, { confirm }: Rule, { turns, opensWithYes, gaps, wasToldBy }: Evidence): Breach[] {
  if (!confirm || gaps?.lacksCalls) return [];
  const own = ownReferencesOf(call);
  const wereKnownBy = (turn: number): boolean => gaps !== undefined || own.every(({ value }) => wasToldBy(turn, value));
  const yeses = turns.slice(0, call.judged.turn).flatMap(({ endsInYes }, index) => (endsInYes ? [index + 1] : []));
  if ([...(opensWithYes ? [0] : []), ...yeses].some(wereKnownBy)) return [];
  const why = yeses.length > 0 ? "said yes only before the row was known" : "had not said yes";
  return [{ path: "", message: `A rule has the user confirm ${call.tool.name} first, and they ${why}.` }];
}

export const brokenRules: Check = (evidence) =>
  evidence.calls.flatMap((call): CallCharge[] => {
    const ofRules = call.tool.rules.all.flatMap((rule) =>
      [skippedCalls, unmetClauses, missingYes]
        .flatMap((check) => check(call, rule, evidence))
        .map(({ path, message }) => ({ path, message: rule.because ? `${rule.because} ${message}` : message })),
    );
    return [...mismatches(call), ...ofRules].map((breach) => ({ kind: "rule", call, ...breach }));
  });
