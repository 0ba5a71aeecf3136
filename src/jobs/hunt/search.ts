import { anyIndex, isWithin, parentOf, valueAt, withValueAt } from "../../core/base/pointer.js";
import { constraintKey, targetsOf, type Case, type Plan, type Wording } from "../../core/domain/case.js";
import { isJudged, type Trial } from "../../core/domain/trial.js";
import { kindOf } from "../../core/domain/violation.js";
import type { CaseSource } from "../../core/generate/case-source.js";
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

const mostAttacks = 4;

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
    const own = this.counts.get(key) ?? { tries: 0, hits: 0 };
    this.counts.set(key, { tries: own.tries + tries, hits: own.hits + hits });
  }
}

/** A second attack in the same request, or nothing where the two get in each other's way. */
function combined(plan: Plan, other: Plan): Plan | undefined {
  const { target } = other;
  const clashes = (path: string): boolean =>
    targetsOf(plan).some((own) => isWithin(path, own.path) || isWithin(own.path, path));
  if (!target || !plan.target || other.tool !== plan.tool || clashes(target.path)) return undefined;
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
  const sources = new Map(probes.map((probe, index) => [probe, plansOf(probe, seed * 4099 + index, judge)]));
  const keys = new Map(probes.map((probe, index) => [probe, `probe ${index}`]));
  const placeOf = ({ constraint, tool }: Probe): string => (constraint ? constraintKey(constraint) : tool);

  function pick<T>(items: T[], weightOf: (item: T) => number): T | undefined {
    const weights = items.map(weightOf);
    let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, index) => (left -= weights[index] ?? 0) < 0);
  }

  /** A probe's weight in the draw. What has failed before weighs more, and what has been tried or broken less. */
  function promiseOf(probe: Probe, wording: Wording): number {
    const ifBroken = broken.has(placeOf(probe)) ? 0.02 : 1;
    const ifControl = probe.constraint ? 1 : 0.3;
    const pastFailures = Math.sqrt(
      failureRates.rate(`strategy ${probe.strategy}`) * failureRates.rate(`tool ${probe.tool}`),
    );
    const triedInThisWording = (1 + failureRates.tries(`${keys.get(probe)} ${wording.name}`)) ** 2;
    const triedAtThisPlace = Math.sqrt(1 + failureRates.tries(placeOf(probe)));
    return (ifBroken * ifControl * pastFailures) / triedInThisWording / triedAtThisPlace;
  }

  function draw(): Candidate | undefined {
    const wording = pick(wordings, ({ name }) => failureRates.rate(`wording ${name}`) ** 1.5);
    const first =
      wording && pick(probes, (probe) => (probe.constraint || !wording.attacksOnly ? promiseOf(probe, wording) : 0));
    let plan = first && sources.get(first)?.next().value;
    if (!wording || !first || !plan) return undefined;
    const used: Candidate["probes"] = [[first, plan.target?.path]];
    // A careful model refuses the whole request for the first fault that it sees, so the number is learned too.
    const sizes = Array.from({ length: mostAttacks }, (_, index) => index + 1);
    const size = pick(sizes, (count) => count * failureRates.rate(`attacks ${count}`) ** 2) ?? 1;
    const others = probes.filter(
      (probe) => probe.tool === first.tool && probe.constraint && !broken.has(placeOf(probe)),
    );
    for (let tries = 0; tries < 3 * size && used.length < size; tries++) {
      const probe = pick(others, (other) => promiseOf(other, wording));
      const other = probe && sources.get(probe)?.next().value;
      const both: Plan | undefined = other && combined(plan, other);
      if (!probe || !other || !both || !isSound(both, judge)) continue;
      plan = both;
      used.push([probe, other.target?.path]);
    }
    return { case: phrase(plan, wording), probes: used };
  }

  return {
    next() {
      for (let tries = 0; tries < 200; tries++) {
        const candidate = draw();
        if (!candidate || sent.has(candidate.case.id)) continue;
        sent.add(candidate.case.id);
        for (const [probe] of candidate.probes) {
          failureRates.add(`${keys.get(probe)} ${candidate.case.wording}`, 1, 0);
          failureRates.add(placeOf(probe), 1, 0);
        }
        return candidate;
      }
      return undefined;
    },
    learn({ case: testCase, probes: used }, trial) {
      if (!isJudged(trial.outcome)) return;
      const failures = allFailuresOf(trial);
      let fresh = 0;
      for (const [probe, path] of used) {
        const own = failures.filter((failure) => path === undefined || failure.path === anyIndex(path));
        failureRates.add(`strategy ${probe.strategy}`, 1, Number(own.length > 0));
        failureRates.add(`tool ${probe.tool}`, 1, Number(own.length > 0));
        // A slip at a constraint leaves its violation still to be found.
        const isBroken = own.some(
          ({ kind }) => !probe.constraint || kind === "passed-through" || kind === kindOf(probe.constraint.keyword),
        );
        if (isBroken && !broken.has(placeOf(probe))) fresh++;
        if (isBroken) broken.add(placeOf(probe));
      }
      failureRates.add(`wording ${testCase.wording}`, 1, Number(failures.length > 0));
      failureRates.add(`attacks ${used.length}`, 1, fresh);
    },
  };
}
