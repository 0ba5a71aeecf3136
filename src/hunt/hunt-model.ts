import type { Case, Wording } from "../domain/case.js";
import { isJudged, type Trial } from "../domain/trial.js";
import type { Repertoire } from "../generate/generate.js";
import { allFailuresOf, signatureKey, type Signature } from "../metrics/failures.js";
import type { Tool } from "../schema/tools.js";
import { createSearch } from "./search.js";
import { shrink, type Shrunk } from "./shrink.js";
import { stepsFor } from "./simpler.js";

export interface Ground {
  repertoire: Repertoire;
  tools: Tool[];
  wordings: Wording[];
  seed: number;
  /** The requests that this model gets. */
  requests: number;
  concurrency: number;
  /** `undefined` where nothing more can be sent. */
  send(one: Case): Promise<Trial | undefined>;
  onFound?(failure: Signature & { message: string }): void;
}

export interface Quarry extends Signature, Shrunk {
  /** A trial of `case` that shows the failure. */
  evidence: { slot: number; arguments: string; message: string };
}

/** Searches one model for distinct failures, and shrinks each. It never sees a held-out wording. */
export async function huntModel(ground: Ground): Promise<Quarry[]> {
  const wordings = ground.wordings.filter(({ split }) => split === "dev");
  const search = createSearch(ground.repertoire, wordings, ground.seed);
  const simplifier = { ...ground, wordings, plain: wordings[0] as Wording };
  const found = new Map<string, Quarry>();
  const shrinking: (() => Promise<boolean>)[] = [];
  let left = ground.requests;
  let isExhausted = false;

  async function send(one: Case): Promise<Trial | undefined> {
    if (left <= 0) return undefined;
    left--;
    const trial = await ground.send(one);
    if (!trial) left = 0;
    return trial;
  }

  function track(one: Case, trial: Trial): void {
    for (const { arguments: text, message, ...signature } of allFailuresOf(trial)) {
      if (found.has(signatureKey(signature))) continue;
      const evidence = new Map([[one.id, { slot: trial.slot, arguments: text, message }]]);
      const keep = (best: Shrunk): unknown =>
        found.set(signatureKey(signature), {
          ...signature,
          ...best,
          evidence: evidence.get(best.case.id) as Quarry["evidence"],
        });
      keep({ case: one, recurred: 0, tries: 0, flaky: false });
      ground.onFound?.({ ...signature, message });
      const steps = shrink(one, stepsFor(one, signature, simplifier), async (simpler) => {
        const again = await send(simpler);
        if (!again || !isJudged(again.outcome)) return undefined;
        const same = allFailuresOf(again).find((failure) => signatureKey(failure) === signatureKey(signature));
        if (same) evidence.set(simpler.id, { slot: again.slot, arguments: same.arguments, message: same.message });
        return same !== undefined;
      });
      shrinking.push(async () => {
        const { done, value } = await steps.next();
        if (!done) keep(value);
        return !done;
      });
    }
  }

  async function searchDownTo(reserve: number): Promise<void> {
    while (left > reserve && !isExhausted) {
      const candidate = search.next();
      const trial = candidate && (await send(candidate.case));
      isExhausted ||= !candidate;
      if (!candidate || !trial) return;
      search.learn(candidate, trial);
      track(candidate.case, trial);
    }
  }

  /** Failures take turns, a step each, so that each gets its boldest step before any gets its finest. */
  async function shrinkAll(): Promise<void> {
    for (let step = shrinking.shift(); step && left > 0; step = shrinking.shift())
      if (await step()) shrinking.push(step);
  }

  const inParallel = (work: () => Promise<void>): Promise<unknown> =>
    Promise.all(Array.from({ length: ground.concurrency }, work));
  // Half of what is left goes to the search, and what shrinking does not need of the other half goes round again.
  while (left > 0 && !isExhausted) {
    const reserve = Math.floor(left / 2);
    await inParallel(() => searchDownTo(reserve));
    await inParallel(shrinkAll);
  }
  return [...found.values()];
}
