import type { NonEmpty } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import type { Baseline, Score } from "../domain/baseline.js";
import { isControl, isWritten, type Case } from "../domain/case.js";
import type { Signature } from "../domain/finding.js";
import { promptOf } from "../domain/message.js";
import type { Flip, ModelComparison } from "../domain/results/comparison.js";
import type { Run } from "../domain/run.js";
import { isSlipKind } from "../domain/slip.js";
import type { ModelEntry } from "../domain/suite.js";
import { trialId, type Trial } from "../domain/trial.js";
import { changedToolCollector } from "./changed-tools.js";
import { describeChangedTools } from "./comparison-reasons.js";
import { allFailuresOf } from "./failures.js";
import { knownFailures, type CaseName } from "./known.js";
import { pairedRates } from "./paired-rates.js";
import { partialRunCollector } from "./partial-run.js";
import {
  addChanges,
  addUnsent,
  changesBetween,
  isFault,
  noPaired,
  questionsOf,
  type Further,
  type ModelDecision,
  type Paired,
  type RegressionTest,
} from "./regression.js";
import { repeatedCaseCollector } from "./repeated-cases.js";
import { scoreOf } from "./snapshot.js";
import { unpairedCollector } from "./unpaired.js";

/** What the suite's `known` accepts of one model on one case. */
interface Acceptance {
  isAccepted: (failure: Signature) => boolean;
  isMissAccepted: boolean;
}

/** The score as it would be without the failures that are accepted today. */
function withoutAccepted(score: Score, { isAccepted, isMissAccepted }: Acceptance): Score {
  return score.map((stored) => {
    const trial = isMissAccepted ? { ...stored, called: true } : stored;
    const open = trial.failures?.filter((failure) => !isAccepted(failure));
    if (!open) return trial;
    const isSlip = ({ kind }: Signature): boolean => isSlipKind(kind);
    return { ...trial, invalid: !open.every(isSlip), slip: open.some(isSlip) };
  });
}

/** For a baseline that never saw a later turn: a fault in one is nothing that it could have got right. */
function invalidOnlyAtFirst(trial: Trial): Trial {
  const isInvalidLater =
    trial.outcome === "invalid" && !trial.calls.some(({ turn, violations }) => turn === 0 && violations.length > 0);
  return isInvalidLater ? { ...trial, outcome: "valid" } : trial;
}

/** Slips are tested where both sides were judged alike, unless the suite singles them out with `slips: null`. */
function testsSlips(baseline: Baseline, { suite, state }: Run, { thresholds }: ModelEntry): boolean {
  const { slips, passRate } = { ...suite.thresholds, ...thresholds };
  // `thresholds: null` turns slips off too, but it asks for the baseline to be the whole gate.
  const isOnlySlipsOff = slips === null && passRate !== null;
  return !state.firstRepliesOnly && !baseline.firstRepliesOnly && !isOnlySlipsOff;
}

function flipOf(
  model: string,
  test: RegressionTest,
  change: number,
  testCase: Case,
  trials: NonEmpty<Trial>,
  runId: string,
): Flip {
  const part = test === "slips" ? "slips" : "violations";
  const showsFlip = (repeat: Trial): boolean =>
    scoreOf(testCase, [repeat]).some((score) => isFault[test](score) === change > 0);
  const trial = trials.find(showsFlip) ?? trials[0];
  const found = [
    ...trial.calls.flatMap((call) => call[part].map(({ path, kind }) => ({ tool: call.name, path, kind }))),
    ...(part === "slips" ? trial.slips : []),
  ];
  return {
    model,
    caseId: testCase.id,
    test,
    direction: change > 0 ? "worse" : "better",
    prompt: promptOf(testCase.messages),
    trial: trialId(runId, trial.slot),
    violations: found.map(({ tool, path, kind }) => `${tool}${path && ` ${path}`}: ${kind}`),
  };
}

/** All models' tests are corrected together, so one model's result comes in two steps. */
export interface ModelEvidence {
  paired: Paired;
  further: Further;
  decided(decision: ModelDecision): ModelComparison;
}

/** Sets one of a run's models against its `partner` in the baseline. `add` gives the flips of a case. */
export function modelComparer(
  baseline: Baseline,
  run: Run,
  index: number,
  partner: number,
): { add(testCase: Case, trials: Trial[], group: string | undefined): Flip[]; result(): ModelEvidence } {
  const known = knownFailures(run);
  const entry = itemAt(run.suite.models, index);
  const paired = noPaired(testsSlips(baseline, run, entry));
  const questions = questionsOf(paired);
  const rates = pairedRates();
  const unpaired = unpairedCollector(baseline, partner);
  const repeated = repeatedCaseCollector(questions, run.suite.models.length);
  const changed = changedToolCollector(questions);
  const ofPartial = partialRunCollector(baseline, partner);
  function acceptanceOf(testCase: CaseName, trial?: Trial): Acceptance {
    const maker = trial ?? { entry: index, served: baseline.models[partner]?.served[0] };
    return {
      isAccepted: (failure) => known.entryFor(failure, maker, testCase.id) !== undefined,
      isMissAccepted: known.entryForShortfall("missed", maker, testCase) !== undefined,
    };
  }
  for (const [id, { group, controlOf: tool, models }] of Object.entries(baseline.scores))
    changed.addOld(group, tool !== null, withoutAccepted(models[partner] ?? [], acceptanceOf({ id, tool })));

  function add(testCase: Case, trials: Trial[], group: string | undefined): Flip[] {
    const counted = trials
      .map((trial) => known.without(trial, testCase))
      .map(baseline.firstRepliesOnly ? invalidOnlyAtFirst : (trial) => trial);
    const [first, ...repeats] = counted;
    const after = scoreOf(testCase, counted);
    unpaired.add(testCase, after);
    ofPartial.add(testCase, trials);
    const earlier = baseline.scores[testCase.id];
    if (!earlier && group) changed.addNew(group, isControl(testCase), first && after);
    const stored = earlier?.models[partner];
    if (!stored) return [];

    const acceptance = acceptanceOf(testCase, first);
    const before = withoutAccepted(stored, acceptance);
    const isControlCase = earlier.controlOf !== null && isControl(testCase);
    if (!first) {
      addUnsent(paired, before, isControlCase);
      return [];
    }
    // An old baseline file does not say what failed, so an accepted failure would look like a gain on it.
    const cannotBeFiltered = stored.some(({ invalid, failures }) => invalid && !failures);
    if (cannotBeFiltered && trials.some((trial) => allFailuresOf(trial).some(acceptance.isAccepted))) return [];

    const changes = changesBetween(before, after, isControlCase);
    addChanges(paired, changes);
    rates.add(before, after, changes);
    if (isWritten(testCase)) repeated.add(testCase, before, after, run.suite.repeats - trials.length);
    return questions.flatMap((test) => {
      const change = changes[test];
      return change ? flipOf(entry.name, test, change, testCase, [first, ...repeats], run.id) : [];
    });
  }

  function result(): ModelEvidence {
    const [ofTools, ofWritten] = [changed.tests(), repeated.result()];
    const partial = ofPartial.result();
    const suspicions = changed
      .suspicions()
      .map((own) => `may have got worse on ${describeChangedTools(own)}. A baseline with more cases would tell.`);
    return {
      paired,
      further: {
        tests: [...ofTools, ...(ofWritten.test ? [ofWritten.test] : [])],
        matched: changed.matched(),
        testedAlone: ofWritten.tested,
        untouched: partial.untouched,
        isIdle: partial.isIdle,
        doubts: [...suspicions, ...unpaired.doubts(), ...partial.doubts],
      },
      decided: ({ furtherPs, ...decision }) => ({
        model: entry.name,
        baselineModel: baseline.models[partner]?.name ?? null,
        ...decision,
        rates: rates.result(),
        changedTools: ofTools.map(({ test, tools, before, after }, position) => {
          return { test, tools, before, after, p: itemAt(furtherPs, position) };
        }),
        written: ofWritten.changes(furtherPs[ofTools.length] ?? 1),
      }),
    };
  }

  return { add, result };
}
