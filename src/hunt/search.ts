import { constraintKey, targetsOf, type Case, type Plan, type Wording } from "../domain/case.js";
import { isJudged, type Trial } from "../domain/trial.js";
import type { Repertoire } from "../generate/generate.js";
import { isSound, plansOf, type Probe } from "../generate/probes.js";
import { randomStream } from "../generate/random.js";
import { kindOf } from "../judge/violation.js";
import { allFailuresOf } from "../metrics/failures.js";
import { anyIndex, isWithin, parentOf, valueAt, withValueAt } from "../schema/pointer.js";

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
class Yields {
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
export function createSearch({ probes, judge, phrase }: Repertoire, wordings: Wording[], seed: number): Search {
  const random = randomStream(seed);
  const yields = new Yields();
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

  const promiseOf = (probe: Probe, wording: Wording): number =>
    ((broken.has(placeOf(probe)) ? 0.02 : 1) *
      (probe.constraint ? 1 : 0.3) *
      Math.sqrt(yields.rate(`strategy ${probe.strategy}`) * yields.rate(`tool ${probe.tool}`))) /
    (1 + yields.tries(`${keys.get(probe)} ${wording.name}`)) ** 2 /
    Math.sqrt(1 + yields.tries(placeOf(probe)));

  function draw(): Candidate | undefined {
    const wording = pick(wordings, ({ name }) => yields.rate(`wording ${name}`) ** 1.5);
    const first =
      wording && pick(probes, (probe) => (probe.constraint || !wording.attacksOnly ? promiseOf(probe, wording) : 0));
    let plan = first && sources.get(first)?.next().value;
    if (!wording || !first || !plan) return undefined;
    const used: Candidate["probes"] = [[first, plan.target?.path]];
    // A careful model refuses the whole request for the first fault that it sees, so the number is learned too.
    const sizes = Array.from({ length: mostAttacks }, (_, index) => index + 1);
    const size = pick(sizes, (count) => count * yields.rate(`attacks ${count}`) ** 2) ?? 1;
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
          yields.add(`${keys.get(probe)} ${candidate.case.wording}`, 1, 0);
          yields.add(placeOf(probe), 1, 0);
        }
        return candidate;
      }
      return undefined;
    },
    learn({ case: one, probes: used }, trial) {
      if (!isJudged(trial.outcome)) return;
      const failures = allFailuresOf(trial);
      let fresh = 0;
      for (const [probe, path] of used) {
        const own = failures.filter((failure) => path === undefined || failure.path === anyIndex(path));
        yields.add(`strategy ${probe.strategy}`, 1, Number(own.length > 0));
        yields.add(`tool ${probe.tool}`, 1, Number(own.length > 0));
        // A slip at a constraint leaves its violation still to be found.
        const isBroken = own.some(
          ({ kind }) => !probe.constraint || kind === "passed-through" || kind === kindOf(probe.constraint.keyword),
        );
        if (isBroken && !broken.has(placeOf(probe))) fresh++;
        if (isBroken) broken.add(placeOf(probe));
      }
      yields.add(`wording ${one.wording}`, 1, Number(failures.length > 0));
      yields.add(`attacks ${used.length}`, 1, fresh);
    },
  };
}
