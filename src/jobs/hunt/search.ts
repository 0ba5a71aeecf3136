import { itemAt } from "../../core/base/item-at.js";
import { anyIndex, isWithin, parentOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import { constraintKey, targetsOf, type Case, type Plan, type Wording } from "../../core/domain/case.js";
import { isJudged, type Trial } from "../../core/domain/trial.js";
import { kindOf } from "../../core/domain/violation.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { asksForReceipt } from "../../core/generate/generate.js";
import { isSound } from "../../core/generate/plan-judge.js";
import { plansOf, type Probe } from "../../core/generate/probes.js";
import { randomStream } from "../../core/generate/random.js";
import { allFailuresOf } from "../../core/metrics/failures.js";

/** One request of a search, with what went into it. */
export interface Candidate {
  case: Case;
  /** Each with the path that it attacks. */
  probes: [Probe, string | undefined][];
}

export interface Search {
  next(): Candidate | undefined;
  learn(candidate: Candidate, trial: Trial): void;
}

/** How many attacks one request may hold. */
const attackCounts = [1, 2, 3, 4];

/** How often a feature of a request went with a failure. */
class FailureRates {
  private readonly counts = new Map<string, { tries: number; hits: number }>();

  tries(key: string): number {
    return this.counts.get(key)?.tries ?? 0;
  }

  /** Hopeful at first, so that whatever has not been tried gets its turn. */
  rate(key: string): number {
    const { tries = 0, hits = 0 } = this.counts.get(key) ?? {};
    return (hits + 0.3) / (tries + 3);
  }

  add(key: string, tries: number, hits: number): void {
    const before = this.counts.get(key) ?? { tries: 0, hits: 0 };
    this.counts.set(key, { tries: before.tries + tries, hits: before.hits + hits });
  }
}

/** A second attack in the same request, or nothing where the two get in each other's way. */
function combined(plan: Plan, other: Plan): Plan | undefined {
  const { target } = other;
  const clashes = (path: string): boolean =>
    targetsOf(plan).some((taken) => isWithin(path, taken.path) || isWithin(taken.path, path));
  if (!target || !plan.target || other.tool !== plan.tool || clashes(target.path)) return undefined;
  // Where the first plan lacks the objects round the target, the outermost of them is taken over whole.
  let at = target.path;
  while (valueAt(plan.asked, parentOf(at)) === undefined) at = parentOf(at);
  if (clashes(at)) return undefined;
  return {
    ...plan,
    strategy: `${plan.strategy}+${other.strategy}`,
    asked: withValueAt(plan.asked, at, valueAt(other.asked, at)),
    also: [...(plan.also ?? []), target],
    notes: { ...plan.notes, ...other.notes },
  };
}

/**
 * An adaptive search on one model. It favours the wordings, strategies and tools with which failures have turned up,
 * leaves a constraint alone once it has been broken, and attacks several constraints in one request.
 */
export function createSearch({ probes, judge, phrase }: CaseSource, wordings: Wording[], seed: number): Search {
  const random = randomStream(seed);
  const failureRates = new FailureRates();
  const broken = new Set<string>();
  const sent = new Set<string>();
  const planStreams = new Map(probes.map((probe, index) => [probe, plansOf(probe, seed * 4099 + index, judge)]));
  const probeKeys = new Map(probes.map((probe, index) => [probe, `probe ${index}`]));
  const nextPlanOf = (probe: Probe): Plan | undefined => planStreams.get(probe)?.next().value;
  const placeOf = ({ constraint, tool }: Probe): string => (constraint ? constraintKey(constraint) : tool);

  /** A random item, each as likely as its weight. There is none where all the weights are 0. */
  function pick<T>(items: T[], weigh: (item: T) => number): T | undefined {
    const weights = items.map(weigh);
    let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [index, item] of items.entries()) {
      left -= itemAt(weights, index);
      if (left < 0) return item;
    }
    return undefined;
  }

  /** A probe's weight in the draw. What has failed before weighs more, and what has been tried or broken less. */
  function weightOf(probe: Probe, wording: Wording): number {
    const ifBroken = broken.has(placeOf(probe)) ? 0.02 : 1;
    const ifControl = probe.constraint ? 1 : 0.3;
    const pastFailures = Math.sqrt(
      failureRates.rate(`strategy ${probe.strategy}`) * failureRates.rate(`tool ${probe.tool}`),
    );
    const triedInThisWording = (1 + failureRates.tries(`${probeKeys.get(probe)} ${wording.name}`)) ** 2;
    const triedAtThisPlace = Math.sqrt(1 + failureRates.tries(placeOf(probe)));
    return (ifBroken * ifControl * pastFailures) / triedInThisWording / triedAtThisPlace;
  }

  /** Tries to add attacks on the same tool to a plan, and says which probes went into the result. */
  function withMoreAttacks(first: Probe, firstPlan: Plan, wording: Wording): { plan: Plan; used: Candidate["probes"] } {
    // A careful model refuses the whole request for the first fault that it sees, so the number is learned too.
    const wanted = pick(attackCounts, (count) => count * failureRates.rate(`attacks ${count}`) ** 2) ?? 1;
    const others = probes.filter(
      (probe) => probe.tool === first.tool && probe.constraint && !broken.has(placeOf(probe)),
    );
    let plan = firstPlan;
    const used: Candidate["probes"] = [[first, plan.target?.path]];
    for (let tries = 0; tries < 3 * wanted && used.length < wanted; tries++) {
      const probe = pick(others, (other) => weightOf(other, wording));
      const addition = probe && nextPlanOf(probe);
      if (!probe || !addition) continue;
      const both = combined(plan, addition);
      if (!both || !isSound(both, judge)) continue;
      plan = both;
      used.push([probe, addition.target?.path]);
    }
    return { plan, used };
  }

  function draw(): Candidate | undefined {
    const wording = pick(wordings, ({ name }) => failureRates.rate(`wording ${name}`) ** 1.5);
    if (!wording) return undefined;
    const first = pick(probes, (probe) => (probe.constraint || !wording.attacksOnly ? weightOf(probe, wording) : 0));
    const firstPlan = first && nextPlanOf(first);
    if (!first || !firstPlan) return undefined;
    const { plan, used } = withMoreAttacks(first, firstPlan, wording);
    return { case: phrase(asksForReceipt(sent.size) ? { ...plan, receipt: true } : plan, wording), probes: used };
  }

  return {
    next() {
      for (let tries = 0; tries < 200; tries++) {
        const candidate = draw();
        if (!candidate || sent.has(candidate.case.id)) continue;
        sent.add(candidate.case.id);
        for (const [probe] of candidate.probes) {
          failureRates.add(`${probeKeys.get(probe)} ${candidate.case.wording}`, 1, 0);
          failureRates.add(placeOf(probe), 1, 0);
        }
        return candidate;
      }
      return undefined;
    },
    learn({ case: testCase, probes: used }, trial) {
      if (!isJudged(trial.outcome)) return;
      const failures = allFailuresOf(trial);
      let newlyBroken = 0;
      for (const [probe, path] of used) {
        const ofProbe = failures.filter((failure) => path === undefined || failure.path === anyIndex(path));
        failureRates.add(`strategy ${probe.strategy}`, 1, Number(ofProbe.length > 0));
        failureRates.add(`tool ${probe.tool}`, 1, Number(ofProbe.length > 0));
        // A slip at a constraint leaves its violation still to be found.
        const isBroken = ofProbe.some(
          ({ kind }) => !probe.constraint || kind === "passed-through" || kind === kindOf(probe.constraint.keyword),
        );
        if (isBroken && !broken.has(placeOf(probe))) {
          broken.add(placeOf(probe));
          newlyBroken++;
        }
      }
      failureRates.add(`wording ${testCase.wording}`, 1, Number(failures.length > 0));
      failureRates.add(`attacks ${used.length}`, 1, newlyBroken);
    },
  };
}
