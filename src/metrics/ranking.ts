import type { Case } from "../domain/case.js";
import type { Metric } from "../domain/run.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { groupBy } from "../schema/group-by.js";
import { metricOf, type Count } from "./interval.js";
import { addPair, alpha, changeOf, corrected, noPairs, signTest, type Pairs } from "./paired-test.js";
import { hasSlip, isClean } from "./tally.js";

export interface Ranked {
  name: string;
  /** Judged trials with no violation and no slip; a control must also have called its tool. */
  clean: Metric;
  /** Cases that were clean in all k of their repeats. */
  passK: (Metric & { k: number }) | null;
}

/** `a` ranks above `b`. Of the cases that both were judged on, `a` did better in some and worse in others. */
export interface Difference extends Pairs {
  a: string;
  b: string;
  /** The mean of a's share of clean trials less b's. */
  difference: number;
  p: number;
  withinNoise: boolean;
}

export interface Ranking {
  ranked: Ranked[];
  differences: Difference[];
}

/** Of the cases on which `other` was invalid and `model` valid, how many `model` answered with a slip. */
export interface Trade {
  model: string;
  other: string;
  gained: number;
  bySlips: number;
}

/** `nameOf` says what a trial is ranked under: its model, or its family. `k` is the number of repeats. */
export function rankingCollector(
  nameOf: (trial: Trial) => string,
  k: number,
): { add(one: Case, trials: Trial[]): void; result(): Ranking } {
  const counts = new Map<string, { clean: Count; passK: Count; against: Map<string, Pairs & { sum: number }> }>();
  let turn = 0;
  const none = (): Count => ({ count: 0, of: 0, units: 0 });
  return {
    add(one, trials) {
      const sides = groupBy(
        trials.filter(({ outcome }) => isJudged(outcome)),
        nameOf,
      ).map((own) => {
        const faults = own.map((trial) => !isClean(trial, one));
        return { name: nameOf(own[0] as Trial), faults, count: faults.filter(Boolean).length, of: own.length };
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

export function tradeCollector(): { add(one: Case, trials: Trial[]): void; result(): Trade[] } {
  const trades = new Map<string, Trade>();
  return {
    add(_, trials) {
      if (!trials.some(({ outcome }) => outcome === "invalid")) return;
      const byModel = groupBy(trials, ({ model }) => model);
      const all = (outcome: Trial["outcome"]): Trial[][] =>
        byModel.filter((own) => own.every((trial) => trial.outcome === outcome));
      for (const valid of all("valid")) {
        for (const invalid of all("invalid")) {
          const [model = "", other = ""] = [valid[0]?.model, invalid[0]?.model];
          const trade = trades.get(`${model}\n${other}`) ?? { model, other, gained: 0, bySlips: 0 };
          trades.set(`${model}\n${other}`, trade);
          trade.gained++;
          if (valid.some(hasSlip)) trade.bySlips++;
        }
      }
    },
    result: () => [...trades.values()],
  };
}
