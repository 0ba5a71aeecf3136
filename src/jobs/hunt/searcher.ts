import { itemAt } from "../../core/base/item-at.js";
import type { Plan, Wording } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import type { PlanJudge } from "../../core/generate/plan-judge.js";
import { plansOf, type Probe } from "../../core/generate/probes.js";
import { randomStream } from "../../core/generate/random.js";

/** A request to try, with the way to tell its searcher what came of it. */
export interface Idea {
  plan: Plan;
  wording: Wording;
  onSent(): void;
  learn(failures: Signature[]): void;
}

/** Searches one kind of case. It gives nothing where a draw came to nothing. */
export type Searcher = () => Idea | undefined;

/** The seeded draws that all the searchers of one hunt share. */
export interface Draws {
  /** A random item, each as likely as its weight. There is none where all the weights are 0. */
  pick<T>(items: T[], weigh: (item: T) => number): T | undefined;
  /** There is none where a few draws in a row came to nothing. */
  planOf(probe: Probe): Plan | undefined;
  /** It was drawn from, and has never given a plan. One that has given a plan can give more. */
  isBarren(probe: Probe): boolean;
  judge: PlanJudge;
}

export function drawsOf(seed: number, judge: PlanJudge): Draws {
  const random = randomStream(seed);
  const planStreams = new Map<Probe, Iterator<Plan | undefined, undefined>>();
  const fruitful = new Set<Probe>();
  return {
    judge,
    pick(items, weigh) {
      const weights = items.map(weigh);
      let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
      return items.find((_, index) => (left -= itemAt(weights, index)) < 0);
    },
    planOf(probe) {
      const plans = planStreams.get(probe) ?? plansOf(probe, Math.floor(random() * 2 ** 30), judge);
      planStreams.set(probe, plans);
      const plan = plans.next().value ?? plans.next().value ?? plans.next().value;
      if (plan) fruitful.add(probe);
      return plan;
    },
    isBarren: (probe) => planStreams.has(probe) && !fruitful.has(probe),
  };
}
