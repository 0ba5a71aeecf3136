import { groupBy } from "../base/group-by.js";
import type { Case } from "../domain/case.js";
import type { Pairs } from "../domain/results/comparison.js";
import type { Ranking } from "../domain/results/ranking.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { metricOf, type Count } from "../stats/interval.js";
import { addPair, alpha, changeOf, corrected, noPairs, signTest } from "../stats/paired-test.js";
import { isClean } from "./tally.js";

/** `nameOf` says what a trial is ranked under: its model, or its family. `k` is the number of repeats. */
export function rankingCollector(
  nameOf: (trial: Trial) => string,
  k: number,
): { add(testCase: Case, trials: Trial[]): void; result(): Ranking } {
  const counts = new Map<string, { clean: Count; passK: Count; against: Map<string, Pairs & { sum: number }> }>();
  let turn = 0;
  const none = (): Count => ({ count: 0, of: 0, units: 0 });
  return {
    add(testCase, trials) {
      const sides = groupBy(
        trials.filter(({ outcome }) => isJudged(outcome)),
        nameOf,
      ).map((own) => {
        const faults = own.map((trial) => !isClean(trial, testCase));
        return { name: nameOf(own[0]), faults, count: faults.filter(Boolean).length, of: own.length };
      });
      // Of a family with more models than another, each takes its turn in the pairs.
      turn++;
      for (const side of sides) {
        const own = counts.get(side.name) ?? {
          clean: none(),
          passK: none(),
          against: new Map<string, Pairs & { sum: number }>(),
        };
        counts.set(side.name, own);
        own.clean = {
          count: own.clean.count + side.of - side.count,
          of: own.clean.of + side.of,
          units: own.clean.units + 1,
        };
        if (side.of === k)
          own.passK = {
            count: own.passK.count + Number(side.count === 0),
            of: own.passK.of + 1,
            units: own.passK.of + 1,
          };
        for (const other of sides) {
          const pairs = own.against.get(other.name) ?? { ...noPairs(), sum: 0 };
          own.against.set(other.name, pairs);
          addPair(pairs, changeOf(other.faults, side.faults, turn));
          pairs.sum += other.count / other.of - side.count / side.of;
        }
      }
    },
    result() {
      const ranked = [...counts].map(([name, { clean, passK }]) => ({
        name,
        clean: metricOf(clean),
        passK: k > 1 ? { k, ...metricOf(passK) } : null,
      }));
      ranked.sort((a, b) => (b.clean.rate ?? 0) - (a.clean.rate ?? 0));
      const pairings = ranked.flatMap(({ name: a }, index) =>
        ranked.slice(index + 1).flatMap(({ name: b }) => {
          const { sum = 0, ...pairs } = counts.get(a)?.against.get(b) ?? { ...noPairs(), sum: 0 };
          return pairs.pairs ? [{ a, b, ...pairs, difference: sum / pairs.pairs }] : [];
        }),
      );
      const ps = corrected(
        pairings.map(({ better, worse }) => 2 * signTest(Math.max(better, worse), Math.min(better, worse))),
      );
      return {
        ranked,
        differences: pairings.map((pairing, index) => ({
          ...pairing,
          p: ps[index] ?? 1,
          withinNoise: (ps[index] ?? 1) > alpha,
        })),
      };
    },
  };
}
