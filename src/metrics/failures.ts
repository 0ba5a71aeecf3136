import { promptOf, type Case } from "../domain/case.js";
import { judgedCalls, trialId, type Trial } from "../domain/trial.js";
import { anyIndex } from "../schema/pointer.js";
import { increment } from "./models.js";

/** What makes two failures the same, on one model. */
export interface Signature {
  tool: string;
  /** With `*` for an index. */
  path: string;
  kind: string;
}

/** Equal violations, or equal slips, with the shortest prompt that drew one. */
export interface FailureGroup extends Signature {
  /** Trials. */
  count: number;
  models: Record<string, number>;
  /** What lint finds at this place, and could explain it. */
  findings: { rule: string; message: string }[];
  example: { trial: string; model: string; prompt: string; arguments: string; message: string };
}

export function signatureKey({ tool, path, kind }: Signature): string {
  return `${tool}\n${path}\n${kind}`;
}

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
  return all.filter((one, index) => all.findIndex((other) => signatureKey(other) === signatureKey(one)) === index);
}

export function allFailuresOf(trial: Trial): ReturnType<typeof failuresOf> {
  return [...failuresOf(trial, "violations"), ...failuresOf(trial, "slips")];
}

export function failureCollector(
  runId: string,
  part: "violations" | "slips",
): { add(one: Case, trials: Trial[]): void; result(): FailureGroup[] } {
  const groups = new Map<string, Omit<FailureGroup, "models"> & { models: Map<string, number> }>();
  return {
    add(one, trials) {
      for (const trial of trials) {
        for (const { tool, path, kind, ...said } of failuresOf(trial, part)) {
          const example = {
            trial: trialId(runId, trial.slot),
            model: trial.model,
            prompt: promptOf(one.messages),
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
