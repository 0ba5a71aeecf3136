import { promptOf, type Case } from "../domain/case.js";
import { isJudged, trialId, type Outcome, type Trial } from "../domain/trial.js";

/** Trials that were not judged, by their cause. */
export interface Unjudged {
  model: string;
  outcome: Outcome;
  cause: string;
  count: number;
  trial: string;
}

const mostCauses = 50;

export function unjudgedCollector(runId: string): { add(one: Case, trials: Trial[]): void; result(): Unjudged[] } {
  const groups = new Map<string, Unjudged>();
  const causes: Partial<Record<Outcome, string>> = {
    empty: "the reply held neither text nor a call",
    truncated: "the token cap cut the reply off",
  };
  return {
    add(_, trials) {
      for (const { model, outcome, text, slot } of trials) {
        if (isJudged(outcome)) continue;
        const cause = groups.size < mostCauses ? (causes[outcome] ?? text) : "other causes";
        // Request IDs and waiting times differ from one error to the next.
        const key = `${model} ${outcome} ${cause.slice(0, 4)}${cause.slice(4, 200).replace(/[\w.-]*\d[\w.-]*/g, "")}`;
        const group = groups.get(key) ?? { model, outcome, cause, count: 0, trial: trialId(runId, slot) };
        groups.set(key, group);
        group.count++;
      }
    },
    result: () => [...groups.values()],
  };
}

/** A written case that ended without a call. It may show which tool is missing. */
export interface Unanswered {
  caseId: string;
  prompt: string;
  replies: Record<string, string>;
}

export function unansweredCollector(): { add(one: Case, trials: Trial[]): void; result(): Unanswered[] } {
  const found: Unanswered[] = [];
  return {
    add(one, trials) {
      if (one.strategy !== "written" || one.expectsNoCall) return;
      const replies = trials
        .filter(({ outcome }) => outcome === "no-call")
        .map(({ model, text }) => [model, text] as const);
      if (replies.length)
        found.push({ caseId: one.id, prompt: promptOf(one.messages), replies: Object.fromEntries(replies) });
    },
    result: () => found,
  };
}
