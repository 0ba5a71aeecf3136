import { allowsSilence, isControl, type Case } from "../domain/case.js";
import type { Slot } from "../domain/run.js";
import type { ModelEntry, Suite } from "../domain/suite.js";
import { isJudged, judgedCalls, type Trial } from "../domain/trial.js";
import { calledIntended } from "../judge/right-end.js";
import type { Tool } from "../schema/tools.js";
import type { Count } from "../stats/interval.js";
import { hasExpectation } from "./expectation.js";
import { isMissSuspected } from "./suspects.js";
import { tallier, type Tally } from "./tally.js";

/** What an unfinished run has still to send to one entry, or to send again. */
export interface Pending {
  trials: number;
  controls: number;
  expectations: number;
}

/** All the trials of one of the suite's entries, whichever models served them. */
export interface EntryTrials {
  entry: ModelEntry;
  tally: Tally;
  /** `controlCalls`, for each strategy. */
  controlsByStrategy: Map<string, Count>;
  pending: Pending;
  /** Its cases that do not expect silence: all, those with a judged reply, and those with a judged call. */
  askedToCall: { cases: number; judged: number; called: number };
}

export const nothingPending = (): Pending => ({ trials: 0, controls: 0, expectations: 0 });

export function entryCollector(
  { models, toolThresholds }: Suite,
  tools: Tool[],
): { add(testCase: Case, trials: Trial[], slots: Slot[]): void; result(): EntryTrials[] } {
  const addToTally = tallier(tools);
  const entries = models.map((entry): EntryTrials => ({
    entry,
    tally: new Map(),
    controlsByStrategy: new Map(),
    pending: nothingPending(),
    askedToCall: { cases: 0, judged: 0, called: 0 },
  }));

  function addControl({ controlsByStrategy }: EntryTrials, testCase: Case, repeats: Trial[]): void {
    const judged = repeats.filter((trial) => isJudged(trial.outcome) && !isMissSuspected(trial));
    const {
      count,
      of,
      units,
      suspects = 0,
    } = controlsByStrategy.get(testCase.strategy) ?? { count: 0, of: 0, units: 0 };
    controlsByStrategy.set(testCase.strategy, {
      count: count + judged.filter((trial) => calledIntended(trial, testCase)).length,
      of: of + judged.length,
      units: units + Number(judged.length > 0),
      suspects: suspects + repeats.filter(isMissSuspected).length,
    });
  }

  function addPending({ pending }: EntryTrials, testCase: Case, planned: number, repeats: Trial[]): void {
    const due =
      planned - repeats.filter(({ outcome, correction }) => outcome !== "error" && correction !== "unjudged").length;
    pending.trials += due;
    if (isControl(testCase)) pending.controls += due;
    if (hasExpectation(testCase)) pending.expectations += due;
  }

  function addAsked({ askedToCall }: EntryTrials, repeats: Trial[]): void {
    askedToCall.cases++;
    if (repeats.some(({ outcome, excused }) => isJudged(outcome) && excused !== "missed")) askedToCall.judged++;
    if (repeats.some((trial) => judgedCalls(trial).length > 0)) askedToCall.called++;
  }

  return {
    add(testCase, trials, slots) {
      // A tool with its own threshold must not pull a strategy down.
      const countsForStrategy = isControl(testCase) && toolThresholds[testCase.tool]?.controlCalls === undefined;
      for (const [index, own] of entries.entries()) {
        const repeats = trials.filter(({ entry }) => entry === index);
        addToTally(own.tally, testCase, repeats);
        if (countsForStrategy) addControl(own, testCase, repeats);
        addPending(own, testCase, slots.filter(({ entry }) => entry === index).length, repeats);
        if (!allowsSilence(testCase)) addAsked(own, repeats);
      }
    },
    result: () => entries,
  };
}
