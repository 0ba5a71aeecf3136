import type { Case, Wording } from "../../core/domain/case.js";
import { signatureKey, type Finding, type Signature } from "../../core/domain/finding.js";
import type { Mix } from "../../core/domain/suite.js";
import { isJudged, type FullTrial, type Trial } from "../../core/domain/trial.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { wordingsFor } from "../../core/generate/people/sayable.js";
import { withRightSaid } from "../../core/metrics/failed-tasks.js";
import { allFailuresOf } from "../../core/metrics/failures.js";
import { taskStepsFor } from "./fewer-rows.js";
import { createSearch, type Candidate } from "./search.js";
import { shrink, type Shrunk } from "./shrink.js";
import { stepsFor } from "./simpler.js";

export interface HuntSetup {
  source: CaseSource;
  wordings: Wording[];
  seed: number;
  mix: Mix;
  /** The requests that this model gets. */
  requests: number;
  concurrency: number;
  /** `undefined` where nothing more can be sent. */
  send(testCase: Case): Promise<FullTrial | undefined>;
  onFound?(failure: Signature & { message: string }): void;
}

export interface FoundFailure extends Signature, Shrunk {
  /** The wrong walk of a task. */
  wrong?: string;
  /** A trial of `case` that shows the failure. */
  evidence: { slot: number; arguments: string; message: string };
}

export interface Hunted {
  found: FoundFailure[];
  /** The search had no new case left before the requests were spent. */
  isExhausted: boolean;
}

/** So many requests are kept for each trial under way, so that the budget does not cut them all short. */
const usualTurns = 4;

/** In a task, a failure is the same only where the model took the same wrong walk. */
const keyOf = (failure: Finding): string => `${signatureKey(failure)}\n${failure.wrong}`;

function failuresIn(trial: Trial, testCase: Case): Finding[] {
  const failures = allFailuresOf(trial);
  return trial.outcome === "invalid" ? failures : failures.map((failure) => withRightSaid(failure, trial, testCase));
}

/** Searches one model for distinct failures, and shrinks each. It never sees a held-out wording. */
export async function huntModel(setup: HuntSetup): Promise<Hunted> {
  const wordings = wordingsFor(setup.source.world, setup.wordings).filter(({ split }) => split === "dev");
  const search = createSearch(setup.source, wordings, setup.seed, setup.mix);
  const simplifier = { ...setup, wordings, plain: wordings[0] as Wording };
  const found = new Map<string, FoundFailure>();
  const shrinking: (() => Promise<boolean>)[] = [];
  let left = setup.requests;
  let isExhausted = false;

  async function send(testCase: Case): Promise<FullTrial | undefined> {
    if (left <= 0) return undefined;
    left--;
    const trial = await setup.send(testCase);
    // Each look-up on the way has cost a further request.
    left = trial ? left - (trial.turns.length - 1) : 0;
    return trial;
  }

  function track({ case: testCase, plan }: Candidate, trial: Trial): void {
    for (const failure of failuresIn(trial, testCase)) {
      const { tool, path, kind, arguments: text, message } = failure;
      const signature = { tool, path, kind };
      if (found.has(keyOf(failure))) continue;
      const evidence = new Map([[testCase.id, { slot: trial.slot, arguments: text, message }]]);
      const keep = (best: Shrunk): unknown =>
        found.set(keyOf(failure), {
          ...signature,
          wrong: failure.wrong,
          ...best,
          evidence: evidence.get(best.case.id) as FoundFailure["evidence"],
        });
      keep({ case: testCase, recurred: 0, tries: 0, flaky: false });
      setup.onFound?.({ ...signature, message });
      const steps = shrink(
        testCase,
        testCase.task ? taskStepsFor(testCase, plan, trial, simplifier) : stepsFor(testCase, failure, simplifier),
        async (simpler) => {
          const again = await send(simpler);
          if (!again || !isJudged(again.outcome)) return undefined;
          const same = failuresIn(again, simpler).find((own) => keyOf(own) === keyOf(failure));
          if (same) evidence.set(simpler.id, { slot: again.slot, arguments: same.arguments, message: same.message });
          return same !== undefined;
        },
      );
      shrinking.push(async () => {
        const { done, value } = await steps.next();
        if (!done) keep(value);
        return !done;
      });
    }
  }

  async function searchDownTo(reserve: number): Promise<void> {
    while (left > reserve && !isExhausted) {
      const candidate = search();
      const trial = candidate && (await send(candidate.case));
      isExhausted ||= !candidate;
      if (!candidate || !trial) return;
      candidate.learn(trial);
      track(candidate, trial);
    }
  }

  /** Failures take turns, a step each, so that each gets its boldest step before any gets its finest. */
  async function shrinkAll(): Promise<void> {
    for (let step = shrinking.shift(); step && left > 0; step = shrinking.shift())
      if (await step()) shrinking.push(step);
  }

  const inParallel = (work: () => Promise<void>): Promise<unknown> =>
    Promise.all(Array.from({ length: Math.min(setup.concurrency, Math.ceil(setup.requests / usualTurns)) }, work));
  // Half of what is left goes to the search, and what shrinking does not need of the other half goes round again.
  while (left > 0 && !isExhausted) {
    const reserve = Math.floor(left / 2);
    await inParallel(() => searchDownTo(reserve));
    await inParallel(shrinkAll);
  }
  return { found: [...found.values()], isExhausted };
}
