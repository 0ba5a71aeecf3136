import { groupBy } from "../base/group-by.js";
import { successToHold, type Level } from "../domain/level.js";
import type { LevelSummary } from "../domain/results/tasks.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { endedRight } from "../judge/right-end.js";
import { metricOf, type Count } from "../stats/interval.js";
import type { Collector } from "./collector.js";

/** Success in tasks, by level. `nameOf` says what a trial is counted under. */
export function levelCollector(nameOf: (trial: Trial) => string): Collector<LevelSummary[]> {
  const byName = new Map<string, Map<Level, Count>>();

  function summaryOf([model, counts]: [string, Map<Level, Count>]): LevelSummary {
    const own = [...counts].sort(([a], [b]) => a - b).map(([level, count]) => ({ level, success: metricOf(count) }));
    return {
      model,
      levels: own,
      fallsAt: own.find(({ success }) => Number(success.rate) < successToHold)?.level ?? null,
    };
  }

  return {
    add(testCase, trials) {
      const { level } = testCase;
      if (level === undefined) return;
      for (const repeats of groupBy(
        trials.filter(({ outcome }) => isJudged(outcome)),
        nameOf,
      )) {
        const counts = byName.get(nameOf(repeats[0])) ?? new Map<Level, Count>();
        const { count = 0, of = 0, units = 0 } = counts.get(level) ?? {};
        const right = repeats.filter((trial) => endedRight(trial, testCase)).length;
        byName.set(
          nameOf(repeats[0]),
          counts.set(level, { count: count + right, of: of + repeats.length, units: units + 1 }),
        );
      }
    },
    result: () => [...byName].map(summaryOf),
  };
}
