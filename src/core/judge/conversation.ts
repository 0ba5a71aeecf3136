import { itemAt } from "../base/item-at.js";
import type { TrialSlip } from "../domain/slip.js";
import type { Correction, Outcome, Ruling, Turn } from "../domain/trial.js";
import { evidenceOf, type Conversation } from "./evidence.js";
import { slipsOf } from "./slips/index.js";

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

/** The one judge of conversations: their outcome, and every slip. There must be at least one turn. */
export function judgeConversation(conversation: Conversation): Ruling {
  const evidence = evidenceOf(conversation);
  const found = slipsOf(evidence);
  const turns = conversation.turns.filter((turn) => !turn.isCorrection);
  const last = itemAt(turns, turns.length - 1);
  const calls = turns
    .flatMap((turn) => turn.calls)
    .map((call) => ({
      ...call,
      slips: found.ofCalls.get(call) ?? [],
      ...(evidence.previews.includes(call) && { preview: true as const }),
    }));

  const correction = conversation.turns.find((turn) => turn.isCorrection);
  const ofCorrection = (correction?.calls ?? []).flatMap((call) =>
    (found.ofCalls.get(call) ?? []).map((slip) => ({
      ...slip,
      tool: call.name,
      evidence: call.arguments,
      inCorrection: true,
    })),
  );
  const slips = [...ofCorrection, ...found.ofNoCall];
  const outcome = outcomeOf(turns, last);
  const ruling = { outcome, calls, slips, text: last.text };
  return outcome === "invalid" ? { ...ruling, correction: correctionOf(correction, slips) } : ruling;
}
