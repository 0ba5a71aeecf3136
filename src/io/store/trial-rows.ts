import { itemAt } from "../../core/base/item-at.js";
import type { Suspect } from "../../core/domain/finding.js";
import { slotsPerCase } from "../../core/domain/run.js";
import type { TrialSlip } from "../../core/domain/slip.js";
import type { Suite } from "../../core/domain/suite.js";
import type { Correction, FullTrial, JudgedCall, Outcome, PlayedTurn, Trial } from "../../core/domain/trial.js";

export const lightColumns =
  "slot, entry, served, provider, model, outcome, correction, input_tokens, output_tokens, cached_tokens, cost, ms, calls, slips, suspects, text";
export const fullColumns = `${lightColumns}, reply, turns`;
export const writtenColumns = `position, requested, ${fullColumns}`;

export type TrialRow = [
  slot: number,
  entry: number,
  served: string | null,
  provider: string | null,
  model: string,
  outcome: Outcome,
  correction: Correction | null,
  input: number,
  output: number,
  cached: number,
  cost: number | null,
  ms: number,
  calls: string,
  slips: string,
  suspects: string,
  text: string,
  reply?: string,
  turns?: string | null,
];

/** A turn without what other columns hold: the first turn's reply, and the calls of all but the correction. */
type StoredTurn = Omit<PlayedTurn, "reply" | "calls"> & Partial<PlayedTurn>;

/** Most trials are one reply with nothing after it, which the other columns hold in full. */
function turnsText({ turns }: FullTrial): string | null {
  const { followUp, results, broken } = itemAt(turns, 0);
  if (turns.length === 1 && !(followUp ?? results ?? broken)) return null;
  const stored = turns.map(({ reply, calls, ...rest }, index): StoredTurn => ({
    ...rest,
    ...(index > 0 && { reply }),
    ...(rest.isCorrection && { calls }),
  }));
  return JSON.stringify(stored);
}

/** The values for `writtenColumns`. */
export function rowOf(trial: FullTrial, suite: Suite): [number, string, ...TrialRow] {
  const { slot, entry, served, provider, model, outcome, correction, usage, ms, calls, slips, suspects, text, turns } =
    trial;
  const place = [Math.floor(slot / slotsPerCase(suite)), itemAt(suite.models, entry).id, slot, entry] as const;
  const names = [served ?? null, provider ?? null, model] as const;
  const counts = [usage.input, usage.output, usage.cached, usage.cost ?? null, ms] as const;
  const said = [
    JSON.stringify(calls),
    JSON.stringify(slips),
    JSON.stringify(suspects),
    text,
    itemAt(turns, 0).reply,
    turnsText(trial),
  ] as const;
  return [...place, ...names, outcome, correction ?? null, ...counts, ...said];
}

export function trialOf(row: TrialRow): Trial {
  const [
    slot,
    entry,
    served,
    provider,
    model,
    outcome,
    correction,
    input,
    output,
    cached,
    cost,
    ms,
    calls,
    slips,
    suspects,
    text,
  ] = row;
  return {
    slot,
    entry,
    served: served ?? undefined,
    provider: provider ?? undefined,
    model,
    outcome,
    correction: correction ?? undefined,
    usage: { input, output, cached, cost: cost ?? undefined },
    ms,
    calls: JSON.parse(calls) as JudgedCall[],
    slips: JSON.parse(slips) as TrialSlip[],
    suspects: JSON.parse(suspects) as Suspect[],
    text,
  };
}

export function fullTrialOf(row: TrialRow): FullTrial {
  const trial = trialOf(row);
  const [firstReply, text] = row.slice(-2) as [string, string | null];
  const stored = text === null ? [{ outcome: trial.outcome, text: trial.text }] : (JSON.parse(text) as StoredTurn[]);
  const turns = stored.map((turn, index) => ({
    reply: firstReply,
    calls: trial.calls.filter((call) => call.turn === index),
    ...turn,
  }));
  return { ...trial, turns };
}
