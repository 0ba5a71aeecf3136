import { counted, oneLine } from "../core/base/text.js";
import { signatureKey, type Signature } from "../core/domain/finding.js";
import { allFailuresOf } from "../core/metrics/failures.js";
import type { Observer } from "../jobs/run/send.js";
import { duration, placeOf } from "../report/text.js";
import type { StatusLine } from "./status-line.js";

const mostNotes = 60;

export function failureNote(model: string, failure: Signature & { message: string }): string {
  return `✗ ${oneLine(model)}  ${placeOf(failure)}: ${failure.kind}. ${oneLine(failure.message, 120)}`;
}

/** Shows how far a run is, and each failure the first time that a model makes it. */
export function progressOf(status: StatusLine): Observer {
  const models = new Map<string, { due: number; done: number; since?: number }>();
  const seen = new Set<string>();
  let [start, invalid] = [0, 0];

  function line(): string {
    const all = [...models.values()];
    const sum = (part: "due" | "done"): number => all.reduce((sofar, model) => sofar + model[part], 0);
    const now = performance.now();
    // Models run side by side or in turn, so the time left is that of the slowest, and at least that of the whole.
    const lefts = all
      .filter(({ done }) => done > 1)
      .map(({ due, done, since = start }) => ((now - since) / (done - 1)) * (due - done));
    const left = Math.max(((now - start) / sum("done")) * (sum("due") - sum("done")), ...lefts);
    return `${sum("done")} of ${sum("due")} trials, ${invalid} invalid, about ${duration(Math.max(1000, left))} left`;
  }

  return {
    onNote: status.note,
    onPlan(runId, due) {
      for (const [name, count] of due) models.set(name, { due: count, done: 0 });
      start = performance.now();
      status.note(
        `Run ${runId}: ${counted(
          [...due.values()].reduce((sum, count) => sum + count, 0),
          "trial",
        )} to send.`,
      );
    },
    onTrial(trial, _, entry) {
      const model = models.get(entry) ?? { due: 0, done: 0 };
      model.done++;
      model.since ??= performance.now();
      if (trial.outcome === "invalid") invalid++;
      for (const failure of seen.size < mostNotes ? allFailuresOf(trial) : []) {
        const key = `${trial.model} ${signatureKey(failure)}`;
        if (!seen.has(key)) status.note(failureNote(trial.model, failure));
        seen.add(key);
      }
      status.update(line);
    },
  };
}
