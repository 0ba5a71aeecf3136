import { increment } from "../base/counts.js";
import { groupBy } from "../base/group-by.js";
import { anyIndex } from "../base/pointer.js";
import type { Case } from "../domain/case.js";
import { findingsOfCall, signatureKey, type Finding } from "../domain/finding.js";
import { promptOf } from "../domain/message.js";
import type { FailureGroup } from "../domain/results/findings.js";
import { judgedCalls, trialId, type Trial } from "../domain/trial.js";
import type { Collector } from "./collector.js";

/** Each once, with `*` for an index. */
export function distinctFindings(findings: Finding[]): Finding[] {
  const all = findings.map(({ tool, path, kind, arguments: given, message }) => ({
    tool,
    path: anyIndex(path),
    kind,
    arguments: given,
    message,
  }));
  return all.length === 1 ? all : groupBy(all, signatureKey).map(([first]) => first);
}

/** The distinct violations or slips of a trial. */
export function failuresOf(trial: Trial, part: "violations" | "slips"): Finding[] {
  const ofNoCall = part === "slips" ? trial.slips : [];
  if (ofNoCall.length === 0 && !trial.calls.some((call) => call[part].length)) return [];
  const ofCalls = judgedCalls(trial).flatMap((call) => findingsOfCall(call, part));
  return distinctFindings([...ofCalls, ...ofNoCall.map((slip) => ({ ...slip, arguments: slip.evidence }))]);
}

export function allFailuresOf(trial: Trial): Finding[] {
  return [...failuresOf(trial, "violations"), ...failuresOf(trial, "slips")];
}

/** Groups equal failures. `failuresIn` says which of a trial's are wanted. */
export function failureCollector(
  runId: string,
  failuresIn: (trial: Trial, testCase: Case) => Finding[],
): Collector<FailureGroup[]> {
  const groups = new Map<string, Omit<FailureGroup, "models"> & { models: Map<string, number> }>();

  function addFailure({ tool, path, kind, ...said }: Finding, trial: Trial, prompt: string): void {
    const key = signatureKey({ tool, path, kind });
    const example = { trial: trialId(runId, trial.slot), model: trial.model, prompt, ...said };
    const group = groups.get(key) ?? {
      tool,
      path,
      kind,
      count: 0,
      findings: [],
      models: new Map<string, number>(),
      example,
    };
    groups.set(key, group);
    group.count++;
    increment(group.models, trial.model);
    if (prompt.length < group.example.prompt.length) group.example = example;
  }

  return {
    add(testCase, trials) {
      let prompt: string | undefined;
      for (const trial of trials)
        for (const failure of failuresIn(trial, testCase))
          addFailure(failure, trial, (prompt ??= promptOf(testCase.messages)));
    },
    result: () =>
      [...groups.values()]
        .sort((a, b) => b.count - a.count)
        .map((group) => ({ ...group, models: Object.fromEntries(group.models) })),
  };
}
