import { increment } from "../base/counts.js";
import { withoutUndefined } from "../base/json.js";
import type { Case } from "../domain/case.js";
import type { Finding } from "../domain/finding.js";
import { promptOf } from "../domain/message.js";
import type { FailedTasks } from "../domain/results/findings.js";
import { callsForAction } from "../domain/task.js";
import { isJudged, trialId, type Trial } from "../domain/trial.js";
import { calledIntended, endedRight } from "../judge/right-end.js";
import { isFaultOfWalk, wrongWalkOf } from "../judge/wrong-walk.js";
import type { Collector } from "./collector.js";
import { allFailuresOf } from "./failures.js";

/** A fault of a failed task, with what was right, and with the way that the model went if the fault comes of that. */
export function withRightSaid<T extends Finding>(fault: T, trial: Trial, testCase: Case): T {
  const { right, task } = testCase;
  if (right === undefined) return fault;
  const taken = wrongWalkOf(trial, testCase);
  const walk = taken && isFaultOfWalk(fault, taken, testCase) ? taken : undefined;
  // A broken rule's own message has the policy's sentence, and the facts.
  const said = [walk?.did, (!walk || fault.kind === "rule") && fault.message].filter(Boolean);
  const message = `${said.join(" ")} Right: ${right}`;
  return { ...fault, message, ...withoutUndefined({ wrong: walk?.name, advice: walk && task?.advice }) };
}

/** Why a judged trial of a task did not end right. There is nothing for any other trial. */
export function taskFailureOf(trial: Trial, testCase: Case): { kind: string; message: string } | undefined {
  if (!testCase.task || !isJudged(trial.outcome) || endedRight(trial, testCase)) return undefined;
  const [first] = allFailuresOf(trial);
  if (first) return first;
  if (calledIntended(trial, testCase)) {
    const [outcome, starts] = testCase.task.failure ? ["failed", "does not start"] : ["succeeded", "starts"];
    return { kind: "receipt", message: `The call ${outcome}, and the last message ${starts} with NOT DONE.` };
  }
  const message = callsForAction(testCase.task) ? `${testCase.tool} was never called.` : "Nothing was looked up.";
  return { kind: "missed", message };
}

/** The examples' turns are left empty, since a summary reads no conversations. */
export function failedTaskCollector(runId: string): Collector<FailedTasks[]> {
  const groups = new Map<string, Omit<FailedTasks, "models"> & { models: Map<string, number> }>();
  return {
    add(testCase, trials) {
      for (const trial of trials) {
        const failure = taskFailureOf(trial, testCase);
        if (!failure) continue;
        const ofNoCall = { tool: testCase.tool ?? "", path: "", arguments: trial.text, ...failure };
        const told = (fault: Finding): Finding => withRightSaid(fault, trial, testCase);
        const ofWalk = allFailuresOf(trial)
          .map(told)
          .find((fault) => fault.wrong);
        const { kind: cause, message, wrong = null } = ofWalk ?? told(ofNoCall);
        const [{ strategy }, { model, slot }] = [testCase, trial];
        const example = { trial: trialId(runId, slot), model, prompt: promptOf(testCase.messages), message, turns: [] };
        const key = `${strategy} ${cause} ${wrong}`;
        const group = groups.get(key) ?? { strategy, cause, wrong, count: 0, models: new Map(), example };
        groups.set(key, group);
        group.count++;
        increment(group.models, model);
        if (example.prompt.length < group.example.prompt.length) group.example = example;
      }
    },
    result: () =>
      [...groups.values()]
        .sort((a, b) => b.count - a.count)
        .map((group) => ({ ...group, models: Object.fromEntries(group.models) })),
  };
}
