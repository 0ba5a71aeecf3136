import { groupBy } from "../../base/group-by.js";
import { isWithin } from "../../base/pointer.js";
import type { Slip, TrialSlip } from "../../domain/slip.js";
import type { JudgedCall } from "../../domain/trial.js";
import type { Evidence } from "../evidence.js";
import { againstRequest } from "./against-request.js";
import type { CallSlip, SlipCheck } from "./check.js";
import { isExpectedRepeat, tooFewCalls, unexpectedCalls, unexpectedValues } from "./expected.js";
import { falseClaims } from "./false-claim.js";
import { inventedIds } from "./invented-ids.js";
import { lostContent } from "./lost.js";
import { markupInText } from "./markup.js";
import { placeholderValues } from "./placeholders.js";
import { repeats, triesAfterFailure } from "./repeats.js";
import { brokenRules } from "./rules.js";
import { missingCalls } from "./several-steps.js";
import { wrongRecords } from "./wrong-record.js";
import { wrongTool } from "./wrong-tool.js";

/** Where two checks find something at one place of a call, the earlier one names it. */
const checks: SlipCheck[] = [
  brokenRules,
  repeats,
  triesAfterFailure,
  unexpectedCalls,
  wrongTool,
  wrongRecords,
  lostContent,
  markupInText,
  placeholderValues,
  againstRequest,
  unexpectedValues,
  inventedIds,
];

/** What is wrong at the place of an accepted violation has been accepted with it. */
function isNotViolation({ call, path }: CallSlip): boolean {
  return path === "" || !call.judged.violations.some((violation) => violation.path === path);
}

/** A broken rule is a fault beside any other at its place, so that to accept one is not to accept both. */
function placeOf({ kind, path }: CallSlip): string {
  return kind === "rule" ? `rule ${path}` : path;
}

export function slipsOf(evidence: Evidence): { ofCalls: Map<JudgedCall, Slip[]>; ofNoCall: TrialSlip[] } {
  const ofCalls = new Map<JudgedCall, Slip[]>();
  const suspected = evidence.calls.length > 0 ? checks.flatMap((check) => check(evidence)) : [];
  const found = suspected.filter((slip) => isNotViolation(slip) && !isExpectedRepeat(slip, evidence));
  for (const ofOneCall of groupBy(found, ({ call }) => `${call.judged.turn} ${call.index}`)) {
    const isPartOfLoss = ({ path }: CallSlip): boolean =>
      ofOneCall.some((other) => other.kind === "lost" && path !== other.path && isWithin(path, other.path));
    const firstAtEachPlace = groupBy(ofOneCall, placeOf)
      .map(([first]) => first)
      .filter((slip) => !isPartOfLoss(slip));
    ofCalls.set(
      ofOneCall[0].call.judged,
      firstAtEachPlace.map(({ kind, path, message }) => ({ kind, path, message })),
    );
  }
  return { ofCalls, ofNoCall: [...missingCalls(evidence), ...tooFewCalls(evidence), ...falseClaims(evidence)] };
}
