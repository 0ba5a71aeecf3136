import { itemAt } from "../../core/base/item-at.js";
import { slotsPerCase } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import type { Correction, FullTrial, JudgedCall, Outcome, Trial } from "../../core/domain/trial.js";

export const lightColumns =
  "slot, entry, served, provider, model, outcome, correction, input_tokens, output_tokens, cached_tokens, cost, ms, calls, text";
export const fullColumns = `${lightColumns}, reply, follow_up`;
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
  text: string,
  reply?: string,
  followUp?: string | null,
];

/** The values for `writtenColumns`. */
export function rowOf(trial: FullTrial, suite: Suite): [number, string, ...TrialRow] {
  const { slot, entry, served, provider, model, outcome, correction, usage, ms, calls, text, reply, followUp } = trial;
  const counts = [usage.input, usage.output, usage.cached, usage.cost ?? null, ms] as const;
  const names = [served ?? null, provider ?? null, model] as const;
  const said = [JSON.stringify(calls), text, reply, followUp ? JSON.stringify(followUp) : null] as const;
  const position = Math.floor(slot / slotsPerCase(suite));
  return [
    position,
    itemAt(suite.models, entry).id,
    slot,
    entry,
    ...names,
    outcome,
    correction ?? null,
    ...counts,
    ...said,
  ];
}

export function trialOf(row: TrialRow): Trial {
  const [slot, entry, served, provider, model, outcome, correction, input, output, cached, cost, ms, calls, text] = row;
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
    text,
  };
}

export function fullTrialOf(row: TrialRow): FullTrial {
  const [reply, followUp] = row.slice(-2) as [string, string | null];
  return { ...trialOf(row), reply, followUp: followUp ? (JSON.parse(followUp) as FullTrial["followUp"]) : undefined };
}
