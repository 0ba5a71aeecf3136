import { groupBy } from "../base/group-by.js";
import { distinct } from "../base/json.js";
import type { Case } from "../domain/case.js";
import type { Finding } from "../domain/finding.js";
import type { FailureGroup, SuspectGroup } from "../domain/results/findings.js";
import type { GateEntry, Reason } from "../domain/results/summary.js";
import { hasSlip, type Trial } from "../domain/trial.js";
import { endedRight } from "../judge/right-end.js";
import { settlementOf } from "../world/settle.js";
import type { Collector } from "./collector.js";
import { distinctFindings, failureCollector } from "./failures.js";
import { nameOfGate } from "./verdict.js";

// A suspect never fails a model, and never passes one.

export function isMissSuspected({ suspects }: Trial): boolean {
  return suspects.some(({ kind }) => kind === "missed");
}

export function isSlipSuspected({ suspects }: Trial): boolean {
  return suspects.some(({ kind }) => kind !== "missed");
}

/** Whether nothing but its suspects stands between a trial and a clean one. */
export function isUndecided(trial: Trial, testCase: Case): boolean {
  if (trial.suspects.length === 0 || trial.outcome === "invalid" || hasSlip(trial)) return false;
  return isMissSuspected(trial) || endedRight(trial, testCase);
}

/** Groups the suspects that one line of the world would settle. */
export function suspectCollector(runId: string): Collector<SuspectGroup[]> {
  const byFact = new Map<string, Collector<FailureGroup[]>>();
  return {
    add(testCase, trials) {
      for (const unknown of new Set(trials.flatMap(({ suspects }) => suspects.map((suspect) => suspect.unknown)))) {
        const ofFact = ({ suspects }: Trial): Finding[] =>
          distinctFindings(suspects.filter((suspect) => suspect.unknown === unknown));
        const collector = byFact.get(unknown) ?? failureCollector(runId, ofFact);
        byFact.set(unknown, collector);
        collector.add(testCase, trials);
      }
    },
    result: () =>
      [...byFact]
        .flatMap(([unknown, collector]) =>
          collector.result().map((group) => ({ ...group, unknown, settle: settlementOf(unknown) })),
        )
        .sort((a, b) => b.count - a.count),
  };
}

export function suspectReasons(gate: GateEntry[]): Reason[] {
  return groupBy(
    gate.filter(({ suspected }) => suspected),
    ({ model }) => model,
  ).map((own) => {
    const { model } = own[0];
    const text = `${model} misses ${distinct(own.map(nameOfGate)).join(", ")} if its suspects are faults, and holds if they are not. Settle them in the suite's world.`;
    return { verdict: "inconclusive", kind: "suspects", model, text };
  });
}
