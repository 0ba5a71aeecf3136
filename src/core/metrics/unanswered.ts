import { allowsSilence, isControl, isWritten } from "../domain/case.js";
import { promptOf } from "../domain/message.js";
import type { Unanswered } from "../domain/results/findings.js";
import { hasSlip, type Trial } from "../domain/trial.js";
import { calledIntended } from "../judge/right-end.js";
import type { Collector } from "./collector.js";

export function unansweredCollector(): Collector<Unanswered[]> {
  const found: Unanswered[] = [];
  return {
    add(testCase, trials) {
      if (!isWritten(testCase) || allowsSilence(testCase)) return;
      const onlyLookedUp = (trial: Trial): boolean =>
        trial.outcome === "valid" &&
        isControl(testCase) &&
        !calledIntended(trial, testCase) &&
        !hasSlip(trial) &&
        trial.text !== "";
      const replies = trials
        .filter((trial) => trial.outcome === "no-call" || onlyLookedUp(trial))
        .map(({ model, text }) => [model, text] as const);
      if (replies.length)
        found.push({ caseId: testCase.id, prompt: promptOf(testCase.messages), replies: Object.fromEntries(replies) });
    },
    result: () => found,
  };
}
