import { increment } from "../base/counts.js";
import { anyIndex } from "../base/pointer.js";
import { promptOf, type Case } from "../domain/case.js";
import type { FailureGroup } from "../domain/results/findings.js";
import { signatureKey, type Signature } from "../domain/signature.js";
import { judgedCalls, trialId, type Trial } from "../domain/trial.js";

/** The distinct violations or slips of a trial. */
export function failuresOf(
  trial: Trial,
  part: "violations" | "slips",
): (Signature & { arguments: string; message: string })[] {
  if (!trial.calls.some((call) => call[part].length)) return [];
  const all = judgedCalls(trial).flatMap((call) =>
    call[part].map(({ kind, path, message }) => ({
      tool: call.name,
      path: anyIndex(path),
      kind,
      arguments: call.arguments,
      message,
    })),
  );
  return all.filter(
    (failure, index) => all.findIndex((other) => signatureKey(other) === signatureKey(failure)) === index,
  );
}

export function allFailuresOf(trial: Trial): ReturnType<typeof failuresOf> {
  return [...failuresOf(trial, "violations"), ...failuresOf(trial, "slips")];
}

export function failureCollector(
  runId: string,
  part: "violations" | "slips",
): { add(testCase: Case, trials: Trial[]): void; result(): FailureGroup[] } {
  const groups = new Map<string, Omit<FailureGroup, "models"> & { models: Map<string, number> }>();
  return {
    add(testCase, trials) {
      for (const trial of trials) {
        for (const { tool, path, kind, ...said } of failuresOf(trial, part)) {
          const example = {
            trial: trialId(runId, trial.slot),
            model: trial.model,
            prompt: promptOf(testCase.messages),
            ...said,
          };
          const group = groups.get(signatureKey({ tool, path, kind })) ?? {
            tool,
            path,
            kind,
            count: 0,
            findings: [],
            models: new Map<string, number>(),
            example,
          };
          groups.set(signatureKey(group), group);
          group.count++;
          increment(group.models, trial.model);
          if (example.prompt.length < group.example.prompt.length) group.example = example;
        }
      }
    },
    result: () =>
      [...groups.values()]
        .sort((a, b) => b.count - a.count)
        .map((group) => ({ ...group, models: Object.fromEntries(group.models) })),
  };
}
