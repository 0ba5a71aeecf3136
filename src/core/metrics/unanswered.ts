import { promptOf, type Case } from "../domain/case.js";
import type { Unanswered } from "../domain/results/findings.js";
import type { Trial } from "../domain/trial.js";

export function unansweredCollector(): { add(testCase: Case, trials: Trial[]): void; result(): Unanswered[] } {
  const found: Unanswered[] = [];
  return {
    add(testCase, trials) {
      if (testCase.strategy !== "written" || testCase.expectsNoCall) return;
      const replies = trials
        .filter(({ outcome }) => outcome === "no-call")
        .map(({ model, text }) => [model, text] as const);
      if (replies.length)
        found.push({ caseId: testCase.id, prompt: promptOf(testCase.messages), replies: Object.fromEntries(replies) });
    },
    result: () => found,
  };
}
