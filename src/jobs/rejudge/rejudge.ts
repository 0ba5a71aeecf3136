import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import type { Case } from "../../core/domain/case.js";
import type { Rejudged } from "../../core/domain/results/rejudged.js";
import { slotsPerCase, type Run } from "../../core/domain/run.js";
import { trialId, type FullTrial } from "../../core/domain/trial.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { knownFailures } from "../../core/metrics/known.js";
import { trialVerdictOf } from "../../core/metrics/trial-verdict.js";
import { readTools } from "../../core/schema/tools.js";
import { storedWorldOf } from "../../core/world/description.js";
import { offerCalls, tryGuard } from "../../io/guard/check.js";
import type { Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import { modelJudges } from "../run/tested-models.js";
import { isUnfinished } from "../run/trial.js";
import type { ModelJudge } from "../run/turns.js";
import { caseUpdater, keysNotApplied, settingToJudgeBy, type Setting } from "./setting.js";
import { judgedAgain } from "./trial.js";

const mostListed = 1000;

type Update = ReturnType<typeof caseUpdater>;

function* casesToday(earlier: StoredRun, update: Update, dropped: Rejudged["dropped"]): Generator<Case> {
  for (const { case: stored } of earlier.cases()) {
    const testCase = update(stored);
    if ("reason" in testCase) dropped.push({ caseId: stored.id, reason: testCase.reason });
    else yield testCase;
  }
}

/** Returns the function that notes how a trial differs in its two runs. */
function changeNoter(
  earlier: Run,
  later: Run,
  changes: Rejudged,
): (before: [FullTrial, Case], after: [FullTrial, Case]) => void {
  const [knownThen, knownNow] = [knownFailures(earlier), knownFailures(later)];
  return ([old, oldCase], [trial, testCase]) => {
    const before = trialVerdictOf(knownThen.without(old, oldCase), oldCase);
    const after = trialVerdictOf(knownNow.without(trial, testCase), testCase);
    if (isUnfinished(trial) && !isUnfinished(old)) changes.unplayed++;
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    if (changes.changed++ < mostListed)
      changes.trials.push({ trial: trialId(later.id, trial.slot), model: trial.model, before, after });
  };
}

async function judgeAll(
  earlier: StoredRun,
  later: StoredRun,
  update: Update,
  models: ModelJudge[],
  changes: Rejudged,
): Promise<void> {
  const note = changeNoter(earlier.run, later.run, changes);
  let droppedSlots = 0;
  for (const { case: stored, trials } of earlier.fullCases()) {
    const testCase = update(stored);
    if ("reason" in testCase) {
      droppedSlots += slotsPerCase(later.run.suite);
      continue;
    }
    for (const old of trials) {
      const trial = await judgedAgain({ ...old, slot: old.slot - droppedSlots }, testCase, itemAt(models, old.entry));
      later.save(trial);
      note([old, stored], [trial, testCase]);
    }
  }
}

/** The suite as the run has stored it. */
export function storedSetting({ suite }: Run): Setting {
  return { suite, tools: readTools(suite.tools) };
}

/** A run that was judged again has only the turns that its judge led to. All that were paid for are in its source. */
export function sourceOf(stored: StoredRun, store: Store): StoredRun {
  const { rejudged } = stored.run.state;
  return rejudged && !rejudged.wasResumed ? sourceOf(store.open(rejudged.runId), store) : stored;
}

/** Judges a run's conversations by today's suite and judge, and stores them as a new run. No model is asked. */
export async function rejudgeRun(earlier: StoredRun, today: Setting, store: Store): Promise<StoredRun> {
  const { id, shard, requests, baseline, startedAt, state, suite: then } = earlier.run;
  if (shard) throw new InputError(`${id} is one shard. Merge the shards, and judge the whole run again.`);
  const setting = settingToJudgeBy(then, today);
  const { suite, tools } = setting;
  const folder = suite.folder ?? ".";
  const rejudged: Rejudged = {
    runId: id,
    at: new Date().toISOString(),
    verdictBefore: store.list().find((run) => run.id === id)?.digest?.verdict ?? null,
    changed: 0,
    trials: [],
    unplayed: 0,
    dropped: [],
    notApplied: keysNotApplied(then, suite, today.suite),
  };
  const guard = suite.guard && (await tryGuard(suite.guard, folder, suite, tools));
  const models = await modelJudges(suite, requests, tools, rejudged.at);
  const update = caseUpdater(then, setting);
  const { coverage, world } = caseSourceOf(tools, suite);
  const { givenUp, stopped, untested, clauses, rehearsal } = state;
  const later = store.create(
    {
      kind: "run",
      suite,
      requests,
      coverage,
      world: storedWorldOf(world, suite),
      baseline,
      startedAt,
      state: { givenUp, stopped, untested, clauses, rehearsal, rejudged },
    },
    casesToday(earlier, update, rejudged.dropped),
    ({ run }) => store.lock(run.id),
  );
  await judgeAll(earlier, later, update, models, rejudged);
  if (suite.guard && guard)
    later.run.state.guard = { ...guard, error: (await offerCalls(suite.guard, folder, later)) ?? guard.error };
  return later;
}
