import { groupBy } from "../base/group-by.js";
import { isWithin } from "../base/pointer.js";
import { inventedIds } from "./always/invented-ids.js";
import { markupInText } from "./always/markup.js";
import { placeholderValues } from "./always/placeholders.js";
import { repeats } from "./always/repeats.js";
import { brokenRules } from "./always/rules.js";
import { selfApprovals } from "./always/self-approval.js";
import { endingChargesOf, type EndingCharge } from "./ending.js";
import type { CallCharge, Check, Evidence } from "./evidence.js";
import { encounterOf } from "./hazards.js";
import { matchingOf } from "./match/matching.js";

/** Where two checks find something at one place of a call, the earlier one names it. */
const checksBefore: Check[] = [brokenRules, selfApprovals, repeats, markupInText, placeholderValues];
const checksAfter: Check[] = [inventedIds];

/** What is wrong at the place of an accepted violation has been accepted with it. */
function isNotViolation({ call, path }: CallCharge): boolean {
  return path === "" || !call.judged.violations.some((violation) => violation.path === path);
}

/** A broken rule is a fault beside any other at its place, so that to accept one is not to accept both. */
function placeOf({ kind, path }: CallCharge): string {
  return kind === "rule" ? `rule ${path}` : path;
}

/** One charge for each place of a call. What is proven goes before a suspect. */
function oneAtEachPlace(charges: CallCharge[]): CallCharge[] {
  const isPartOfLoss = ({ path }: CallCharge): boolean =>
    charges.some((other) => other.kind === "lost" && path !== other.path && isWithin(path, other.path));
  return groupBy(charges, placeOf)
    .map((own) => own.find(({ unknown }) => unknown === undefined) ?? own[0])
    .filter((charge) => !isPartOfLoss(charge));
}

/** All that is wrong with a conversation's valid calls, and with how it ended. */
export function chargesOf(evidence: Evidence): { ofCalls: CallCharge[]; ofEnding: EndingCharge[] } {
  const matching = matchingOf(evidence);
  const run = (checks: Check[]): CallCharge[] =>
    evidence.calls.length > 0 ? checks.flatMap((check) => check(evidence)) : [];
  const isAllowedRepeat = ({ kind, call }: CallCharge): boolean =>
    (kind === "duplicate" || kind === "loop") && matching.repeats.has(call);
  const { harmful } = encounterOf(evidence);
  const isToolsFault = ({ kind, call }: CallCharge): boolean => kind === "duplicate" && harmful.includes(call);
  const all = [
    ...run(checksBefore).filter((charge) => !isAllowedRepeat(charge)),
    ...matching.charges,
    ...run(checksAfter),
  ];
  const byCall = groupBy(
    all.filter((charge) => isNotViolation(charge) && !isToolsFault(charge)),
    ({ call }) => `${call.judged.turn} ${call.index}`,
  );
  return { ofCalls: byCall.flatMap(oneAtEachPlace), ofEnding: endingChargesOf(evidence, matching.unmade) };
}
