import type { Slip } from "../../core/domain/slip.js";
import { hasSlip, type FullTrial, type TurnWithSlips } from "../../core/domain/trial.js";
import type { Violation } from "../../core/domain/violation.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { turnsWithSlips } from "../../core/metrics/turns.js";
import type { Block } from "../blocks.js";

type Field = [label: string, value: string];

export function fieldsOfTurn({ text, calls, slips, results, answer }: TurnWithSlips): Field[] {
  const faultField = ({ kind, path, message }: Slip | Violation): Field => [kind, `${path && `${path}: `}${message}`];
  const ifThere = (label: string, value: string | undefined): Field[] => (value ? [[label, value]] : []);
  return [
    ...ifThere("text", text),
    ...slips.map(faultField),
    ...calls.flatMap((call, index): Field[] => [
      ["call", `${call.name} ${call.arguments}`],
      ...[...call.violations, ...call.slips].map(faultField),
      ...ifThere("result", results?.[index]),
    ]),
    ...ifThere("user", answer),
  ];
}

/** One trial, turn by turn. */
export function trialCard(when: string, trial: FullTrial): Block {
  const fields = turnsWithSlips(trial).flatMap((turn): Field[] =>
    turn.isCorrection
      ? [["then", `${trial.correction}, when told what was wrong`], ...fieldsOfTurn(turn)]
      : fieldsOfTurn(turn),
  );
  return {
    type: "card",
    title: `${when}: ${trial.outcome}${hasSlip(trial) ? ", with a slip" : ""}`,
    tone: allFailuresOf(trial).length ? "bad" : undefined,
    fields: [["model", trial.model], ...fields],
  };
}
