import type { Case } from "../../core/domain/case.js";
import { caseId } from "../../core/generate/phrase.js";
import type { SimplerStep } from "./simpler.js";

export interface Recurrence {
  recurred: number;
  tries: number;
}

/** Sends a case once, and says whether the same failure came. `undefined` where the budget is spent. */
export type TryCase = (testCase: Case) => Promise<boolean | undefined>;

/** Models are random, so a case counts as failing only if it fails twice, in at most four tries. */
const failuresNeeded = 2;
const mostTries = 4;
/** Where this many simpler cases in a row fail to bring a failure back, and none has, it hangs on the case as a whole. */
const mostFruitlessSteps = 4;

function recurs({ recurred }: Recurrence): boolean {
  return recurred >= failuresNeeded;
}

/** `patience` is how many tries without any failure it takes to give up. */
async function recurrenceOf(testCase: Case, attempt: TryCase, patience: number): Promise<Recurrence> {
  const result = { recurred: 0, tries: 0 };
  while (!recurs(result) && result.tries < (result.recurred ? mostTries : patience)) {
    const failed = await attempt(testCase);
    if (failed === undefined) break;
    result.tries++;
    if (failed) result.recurred++;
  }
  return result;
}

export interface Shrunk extends Recurrence {
  case: Case;
  /** It was tried again in full, and never came back. */
  flaky: boolean;
}

/** Yields the simplest case so far after each step, so that the caller can share a budget out among failures. */
export async function* shrink(found: Case, steps: SimplerStep[], attempt: TryCase): AsyncGenerator<Shrunk> {
  let best: Shrunk = { case: found, recurred: 0, tries: 0, flaky: false };
  const identity = ({ id, task, messages, offered }: Case): string => (task ? id : caseId([messages, offered ?? null]));
  const tried = new Set([identity(found)]);
  for (const step of steps) {
    const simpler = step(best.case);
    if (simpler && !tried.has(identity(simpler))) {
      tried.add(identity(simpler));
      const result = await recurrenceOf(simpler, attempt, 2);
      if (recurs(result)) best = { case: simpler, ...result, flaky: false };
    }
    // Where the boldest step works, it has shown that the failure is real, and the first case need not be tried again.
    if (best.tries === 0) {
      const result = await recurrenceOf(found, attempt, mostTries);
      best = { case: found, ...result, flaky: result.tries === mostTries && result.recurred === 0 };
    }
    yield best;
    if (best.flaky || (best.case === found && !found.task && tried.size > mostFruitlessSteps)) return;
  }
}
