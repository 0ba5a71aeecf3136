import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import type { Case } from "../domain/case.js";
import type { Pairs } from "../domain/results/comparison.js";
import type { Difference, Ranked, Ranking } from "../domain/results/ranking.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { isClean } from "../judge/right-end.js";
import { metricOf, type Count } from "../stats/interval.js";
import { addPair, alpha, changeOf, corrected, noPairs, signTest } from "../stats/paired-test.js";
import { levelCollector } from "./levels.js";

/** How one model, or one family, did on one case. */
interface Side {
  name: string;
  /** For each judged trial, whether it was not clean. */
  faults: boolean[];
  faultCount: number;
}

/** How one name did against another, over the cases that both were judged on. */
interface HeadToHead {
  pairs: Pairs;
  /** The sum, over those cases, of its share of clean trials less the other's. */
  totalLead: number;
}

interface Totals {
  clean: Count;
  passK: Count;
  against: Map<string, HeadToHead>;
}

function noTotals(): Totals {
  return { clean: { count: 0, of: 0, units: 0 }, passK: { count: 0, of: 0, units: 0 }, against: new Map() };
}

function sidesOf(testCase: Case, trials: Trial[], nameOf: (trial: Trial) => string): Side[] {
  const judged = trials.filter(({ outcome }) => isJudged(outcome));
  return groupBy(judged, nameOf).map((group) => {
    const faults = group.map((trial) => !isClean(trial, testCase));
    return { name: nameOf(group[0]), faults, faultCount: faults.filter(Boolean).length };
  });
}

function addCase(total: Count, count: number, of: number): void {
  total.count += count;
  total.of += of;
  total.units++;
}

function faultShare({ faults, faultCount }: Side): number {
  return faultCount / faults.length;
}

/** Tests each name against each that ranks below it. */
function differencesOf(ranked: Ranked[], totals: Map<string, Totals>): Difference[] {
  const pairings = ranked.flatMap(({ name: a }, index) =>
    ranked.slice(index + 1).flatMap(({ name: b }) => {
      const headToHead = totals.get(a)?.against.get(b);
      if (!headToHead) return [];
      const { pairs, totalLead } = headToHead;
      return [{ a, b, ...pairs, difference: totalLead / pairs.pairs }];
    }),
  );
  const twoSidedP = ({ better, worse }: Pairs): number =>
    2 * signTest(Math.max(better, worse), Math.min(better, worse));
  const pValues = corrected(pairings.map(twoSidedP));
  return pairings.map((pairing, index) => {
    const p = itemAt(pValues, index);
    return { ...pairing, p, withinNoise: p > alpha };
  });
}

/** By their clean trials. Where that difference is within noise, the one that holds to a higher level goes first. */
function inRankOrder(all: Ranked[], totals: Map<string, Totals>): Ranked[] {
  const byClean = all.toSorted((a, b) => (b.clean.rate ?? 0) - (a.clean.rate ?? 0));
  const noise = differencesOf(byClean, totals).filter(({ withinNoise }) => withinNoise);
  const overtakes = (lower: Ranked, upper: Ranked): boolean =>
    (lower.fallsAt ?? Infinity) > (upper.fallsAt ?? Infinity) &&
    noise.some(({ a, b }) => a === upper.name && b === lower.name);
  return byClean.reduce<Ranked[]>(
    (ranked, next) => ranked.toSpliced(ranked.findLastIndex((upper) => !overtakes(next, upper)) + 1, 0, next),
    [],
  );
}

/** `nameOf` says what a trial is ranked under: its model, or its family. `k` is the number of repeats. */
export function rankingCollector(
  nameOf: (trial: Trial) => string,
  k: number,
): { add(testCase: Case, trials: Trial[]): void; result(): Ranking } {
  const totals = new Map<string, Totals>();
  const byLevel = levelCollector(nameOf);
  let casesSeen = 0;
  return {
    add(testCase, trials) {
      const sides = sidesOf(testCase, trials, nameOf);
      byLevel.add(testCase, trials);
      casesSeen++;
      for (const side of sides) {
        const total = totals.get(side.name) ?? noTotals();
        totals.set(side.name, total);
        const tries = side.faults.length;
        addCase(total.clean, tries - side.faultCount, tries);
        if (tries === k) addCase(total.passK, side.faultCount === 0 ? 1 : 0, 1);
        for (const other of sides) {
          const headToHead = total.against.get(other.name) ?? { pairs: noPairs(), totalLead: 0 };
          total.against.set(other.name, headToHead);
          // The start moves on with each case, so that the models of a larger family take turns in the pairs.
          addPair(headToHead.pairs, changeOf(other.faults, side.faults, casesSeen));
          headToHead.totalLead += faultShare(other) - faultShare(side);
        }
      }
    },
    result() {
      const reached = byLevel.result();
      const all = [...totals].map(([name, { clean, passK }]) => ({
        name,
        clean: metricOf(clean),
        fallsAt: reached.find(({ model }) => model === name)?.fallsAt ?? null,
        passK: k > 1 ? { k, ...metricOf(passK) } : null,
      }));
      const ranked = inRankOrder(all, totals);
      return { ranked, differences: differencesOf(ranked, totals) };
    },
  };
}
