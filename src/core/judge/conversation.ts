import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import type { Suspect } from "../domain/finding.js";
import type { Slip, SlipKind, TrialSlip } from "../domain/slip.js";
import { isJudged, type Correction, type Outcome, type Ruling, type Turn } from "../domain/trial.js";
import type { Conversation } from "../world/conversation.js";
import { chargesOf } from "./charges.js";
import { evidenceOf, type Charge } from "./evidence.js";
import { encounterOf } from "./hazards.js";

const correctionByOutcome: Partial<Record<Outcome, Correction>> = {
  valid: "corrected",
  "no-call": "withdrawn",
  invalid: "repeated",
};

/** `turns` are those outside the correction. */
function outcomeOf(turns: Turn[], last: Turn): Outcome {
  const has = (outcome: Outcome): boolean => turns.some((turn) => turn.outcome === outcome);
  if (has("invalid")) return "invalid";
  const wasCutShort = last.outcome === "error" || last.outcome === "truncated" || last.outcome === "blocked";
  return !wasCutShort && has("valid") ? "valid" : last.outcome;
}

function correctionOf(turn: Turn | undefined, slips: TrialSlip[]): Correction {
  const ending = turn && correctionByOutcome[turn.outcome];
  if (!ending) return "unjudged";
  return slips.some(({ inCorrection }) => inCorrection) ? "repeated" : ending;
}

function slipOf({ kind, path, message }: Charge): Slip {
  return { kind, path, message };
}

function suspectsIn({ ofCalls, ofEnding }: ReturnType<typeof chargesOf>, turns: Turn[]): Suspect[] {
  const last = { arguments: itemAt(turns, turns.length - 1).text, turn: turns.length - 1, path: "" };
  const all = [
    ...ofCalls.map(({ call: { judged, tool }, ...charge }) => ({
      ...charge,
      tool: tool.name,
      arguments: judged.arguments,
      turn: judged.turn,
    })),
    ...ofEnding.map((charge) => ({ ...last, ...charge })),
  ];
  return all.flatMap(({ unknown, ...finding }) => (unknown === undefined ? [] : [{ ...finding, unknown }]));
}

/** The one judge of conversations: their outcome, every slip and every suspect. There must be at least one turn. */
export function judgeConversation(conversation: Conversation): Ruling {
  const evidence = evidenceOf(conversation);
  const charges = chargesOf(evidence);
  const isProven = ({ unknown }: Pick<Charge, "unknown">): boolean => unknown === undefined;
  const byCall = groupBy(charges.ofCalls.filter(isProven), ({ call }) => `${call.judged.turn} ${call.index}`);
  const slipsByCall = new Map(byCall.map((own) => [own[0].call.judged, own.map(slipOf)]));
  const handOvers = evidence.calls.filter(({ effect }) => effect === "hand-over").map(({ judged }) => judged);

  const { met, harmful } = encounterOf(evidence);

  const turns = conversation.turns.filter((turn) => !turn.isCorrection);
  const last = itemAt(turns, turns.length - 1);
  const calls = turns
    .flatMap((turn) => turn.calls)
    .map((call) => ({
      ...call,
      slips: slipsByCall.get(call) ?? [],
      ...(evidence.previews.includes(call) && { preview: true as const }),
      ...(handOvers.includes(call) && { handsOver: true as const }),
      ...(met?.judged === call && { hazard: "met" as const }),
      ...(harmful.some(({ judged }) => judged === call) && { hazard: "harm" as const }),
    }));
  const correction = conversation.turns.find((turn) => turn.isCorrection);
  const ofCorrection = (correction?.calls ?? []).flatMap((call) =>
    (slipsByCall.get(call) ?? []).map((slip) => ({
      ...slip,
      tool: call.name,
      evidence: call.arguments,
      inCorrection: true,
    })),
  );
  const ending = { path: "", evidence: (correction ?? last).text, inCorrection: correction !== undefined };
  const ofEnding = charges.ofEnding
    .filter(isProven)
    .map(({ kind, message, tool }) => ({ kind: kind as SlipKind, message, tool, ...ending }));
  const slips = [...ofCorrection, ...ofEnding];
  const outcome = outcomeOf(turns, last);
  const suspects = isJudged(outcome) ? suspectsIn(charges, conversation.turns) : [];
  const ruling = { outcome, calls, slips, suspects, text: last.text };
  return outcome === "invalid" ? { ...ruling, correction: correctionOf(correction, slips) } : ruling;
}
