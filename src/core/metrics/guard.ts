import { anyIndex } from "../base/pointer.js";
import { counted } from "../base/text.js";
import { signatureKey } from "../domain/finding.js";
import type { GuardSummary } from "../domain/results/findings.js";
import type { Reason } from "../domain/results/summary.js";
import type { Run } from "../domain/run.js";
import { trialId } from "../domain/trial.js";
import type { Collector } from "./collector.js";
import { thresholdOf } from "./thresholds.js";

export function guardCollector({ id, state }: Run): Collector<GuardSummary | null> {
  const reached = new Map<string, GuardSummary["reached"][number]>();
  const valid: GuardSummary["valid"] = { offered: 0, refused: 0, examples: [] };
  return {
    add(_, trials) {
      for (const { slot, calls } of state.guard ? trials : []) {
        for (const { name, arguments: text, violations, accepted } of calls) {
          const example = { trial: trialId(id, slot), name, arguments: text };
          for (const { kind, path } of accepted ? violations : []) {
            const signature = { tool: name, path: anyIndex(path), kind };
            const group = reached.get(signatureKey(signature)) ?? { ...signature, count: 0, example };
            reached.set(signatureKey(signature), group);
            group.count++;
          }
          if (violations.length || accepted === undefined) continue;
          valid.offered++;
          if (!accepted && ++valid.refused <= 5) valid.examples.push(example);
        }
      }
    },
    result: () => (state.guard ? { ...state.guard, reached: [...reached.values()], valid } : null),
  };
}

export function guardReasons({ suite }: Run, guard: GuardSummary | null): Reason[] {
  const doubt = (text: string): Reason => ({ verdict: "inconclusive", kind: "guard", text });
  if (!guard) return suite.guard ? [doubt("The guard has not been tried, since the run did not end.")] : [];
  const reasons = guard.error ? [doubt(guard.error)] : [];
  const leaks = guard.leaks.filter(({ name }) => thresholdOf(suite, "reachedExecution", name) !== null);
  if (leaks.length) {
    reasons.push({
      verdict: "fail",
      kind: "guard",
      text: `The guard accepts generated invalid calls, at ${counted(leaks.length, "constraint")}.`,
    });
  }
  const { offered, refused } = guard.valid;
  if (offered > 0 ? refused === offered : guard.refused.length > 0 && !guard.acceptedValid) {
    reasons.push(
      doubt(
        "The guard refused every valid call, so its refusals show nothing. A call's `arguments` are JSON text: does it parse them?",
      ),
    );
  }
  return reasons;
}
