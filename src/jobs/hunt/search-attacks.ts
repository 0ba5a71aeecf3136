import { anyIndex } from "../../core/base/pointer.js";
import type { Plan, Wording } from "../../core/domain/case.js";
import { constraintKey } from "../../core/domain/constraint.js";
import type { Signature } from "../../core/domain/finding.js";
import { kindOf } from "../../core/domain/violation.js";
import { isSound } from "../../core/generate/plan-judge.js";
import type { Probe } from "../../core/generate/probes.js";
import { withSecondAttack } from "./combine.js";
import { failureRates } from "./failure-rates.js";
import type { Draws, Searcher } from "./searcher.js";

/** How many attacks one request may hold. */
const attackCounts = [1, 2, 3, 4];

/** The probes that went into a request, each with the path that it attacks. */
type Used = [Probe, string | undefined][];

const placeOf = ({ constraint, tool }: Probe): string => (constraint ? constraintKey(constraint) : tool);

/**
 * Searches attacks, or controls. It favours the wordings, strategies and tools with which failures have turned up,
 * leaves a constraint alone once it has been broken, and attacks several constraints in one request.
 */
export function attackSearcher(probes: Probe[], wordings: Wording[], { pick, planOf, judge }: Draws): Searcher {
  const rates = failureRates();
  const broken = new Set<string>();
  const indices = new Map(probes.map((probe, index) => [probe, index]));
  const pairingOf = (probe: Probe, { name }: Wording): string => `probe ${indices.get(probe)} ${name}`;

  /** A probe's weight in the draw. What has failed before weighs more, and what has been tried or broken less. */
  function weightOf(probe: Probe, wording: Wording): number {
    const ifBroken = broken.has(placeOf(probe)) ? 0.02 : 1;
    const pastFailures = Math.sqrt(rates.rate(`strategy ${probe.strategy}`) * rates.rate(`tool ${probe.tool}`));
    const triedInThisWording = (1 + rates.tries(pairingOf(probe, wording))) ** 2;
    const triedAtThisPlace = Math.sqrt(1 + rates.tries(placeOf(probe)));
    return (ifBroken * pastFailures) / triedInThisWording / triedAtThisPlace;
  }

  /** Tries to add attacks on the same tool to a plan. */
  function withMoreAttacks(first: Probe, firstPlan: Plan, wording: Wording): { plan: Plan; used: Used } {
    // A careful model refuses the whole request for the first fault that it sees, so the number is learned too.
    const wanted = pick(attackCounts, (count) => count * rates.rate(`attacks ${count}`) ** 2) ?? 1;
    const others = probes.filter(
      (probe) => probe.tool === first.tool && probe.constraint && !broken.has(placeOf(probe)),
    );
    let plan = firstPlan;
    const used: Used = [[first, plan.target?.path]];
    for (let tries = 0; tries < 3 * wanted && used.length < wanted; tries++) {
      const probe = pick(others, (other) => weightOf(other, wording));
      const addition = probe && planOf(probe);
      if (!probe || !addition) continue;
      const both = withSecondAttack(plan, addition);
      if (!both || !isSound(both, judge)) continue;
      plan = both;
      used.push([probe, addition.target?.path]);
    }
    return { plan, used };
  }

  function learn(used: Used, wording: Wording, failures: Signature[]): void {
    let newlyBroken = 0;
    for (const [probe, path] of used) {
      const ofProbe = failures.filter((failure) => path === undefined || failure.path === anyIndex(path));
      rates.add(`strategy ${probe.strategy}`, 1, Number(ofProbe.length > 0));
      rates.add(`tool ${probe.tool}`, 1, Number(ofProbe.length > 0));
      // A slip at a constraint leaves its violation still to be found.
      const isBroken = ofProbe.some(
        ({ kind }) => !probe.constraint || kind === "passed-through" || kind === kindOf(probe.constraint.keyword),
      );
      if (isBroken && !broken.has(placeOf(probe))) {
        broken.add(placeOf(probe));
        newlyBroken++;
      }
    }
    rates.add(`wording ${wording.name}`, 1, Number(failures.length > 0));
    rates.add(`attacks ${used.length}`, 1, newlyBroken);
  }

  return () => {
    const wording = pick(wordings, ({ name }) => rates.rate(`wording ${name}`) ** 1.5);
    const first = wording && pick(probes, (probe) => weightOf(probe, wording));
    const firstPlan = first && planOf(first);
    if (!wording || !first || !firstPlan) return undefined;
    const { plan, used } = withMoreAttacks(first, firstPlan, wording);
    return {
      plan,
      wording,
      onSent() {
        for (const [probe] of used)
          for (const feature of [pairingOf(probe, wording), placeOf(probe)]) rates.add(feature, 1, 0);
      },
      learn: (failures) => learn(used, wording, failures),
    };
  };
}
