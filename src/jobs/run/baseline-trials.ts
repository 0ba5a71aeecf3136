import { groupsByKey } from "../../core/base/group-by.js";
import type { Comparison, Flip } from "../../core/domain/results/comparison.js";
import { isFault } from "../../core/metrics/regression.js";
import { scoreOf } from "../../core/metrics/snapshot.js";
import type { Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";

/** Returns what gives, for a flip, the baseline's trial that went the other way. There is none where the store lacks that run. */
export function baselineTrialsOf(
  { baselineRunId, flips, models }: Comparison,
  store: Store,
): ((flip: Flip) => ReturnType<StoredRun["trial"]>) | undefined {
  if (!store.list().some(({ id }) => id === baselineRunId)) return undefined;
  const stored = store.open(baselineRunId);
  const flipsOfCase = groupsByKey(flips, ({ caseId }) => caseId);
  const slots = new Map<Flip, number | undefined>();
  for (const { case: testCase, trials } of stored.cases())
    for (const flip of flipsOfCase.get(testCase.id) ?? []) {
      const partner = models.find(({ model }) => model === flip.model)?.baselineModel;
      const repeats = trials.filter(({ entry }) => stored.run.suite.models[entry]?.name === partner);
      const wasFaulty = flip.direction === "better";
      const other = repeats.find((trial) =>
        scoreOf(testCase, [trial]).some((score) => isFault[flip.test](score) === wasFaulty),
      );
      slots.set(flip, (other ?? repeats[0])?.slot);
    }
  return (flip) => {
    const slot = slots.get(flip);
    return slot === undefined ? undefined : stored.trial(slot);
  };
}
