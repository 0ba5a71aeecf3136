import { groupBy, groupsByKey } from "../../core/base/group-by.js";
import { anyIndex, isWithin } from "../../core/base/pointer.js";
import type { Plan, Wording } from "../../core/domain/case.js";
import type { Signature } from "../../core/domain/finding.js";
import { isSound } from "../../core/generate/plan-judge.js";
import type { Probe } from "../../core/generate/probes.js";
import { withJoinedText, withSecondHardship } from "./combine.js";
import { failureRates } from "./failure-rates.js";
import type { Draws, Searcher } from "./searcher.js";

/** How many further hardships are tried on each request. */
const additions = 8;

const triggerOf = ({ strategy, trigger }: Probe): string => `${strategy} ${trigger}`;
const placeOf = (probe: Probe): string => `${probe.strategy} ${probe.tool} ${probe.path}`;

/** Other hardships can be put into its request. Several calls, a correction and a long history stand alone. */
const hasRoomForMore = ({ further, firstSaid, depth }: Plan): boolean => !further && !firstSaid && !depth;

/**
 * Searches hard cases. A fault may strike one in fifty of the requests that could provoke it, so each request holds
 * as many triggers as fit. Once one has brought a failure, it is tried at every other place that takes it.
 */
export function hardSearcher(probes: Probe[], wordings: Wording[], { pick, planOf, isBarren, judge }: Draws): Searcher {
  const rates = failureRates();
  const broken = new Set<string>();
  const byTrigger = groupBy(probes, triggerOf);
  const byTool = groupsByKey(probes, ({ tool }) => tool);

  /** Squared, so that one failure in hundreds of requests is enough to turn the search. */
  const promiseOf = (probe: Probe): number => rates.rate(triggerOf(probe)) ** 2 * rates.rate(probe.strategy);
  const freshnessOf = (probe: Probe): number =>
    isBarren(probe) ? 0 : (broken.has(placeOf(probe)) ? 0.05 : 1) / Math.sqrt(1 + rates.tries(placeOf(probe)));

  function withMoreHardships(first: Probe, firstPlan: Plan): { plan: Plan; used: Probe[] } {
    let plan = firstPlan;
    const used = [first];
    const candidates = hasRoomForMore(plan) ? (byTool.get(first.tool) ?? []) : [];
    const tried = new Set(used);
    for (let tries = 0; tries < additions; tries++) {
      const probe = pick(candidates, (other) =>
        other.path && !tried.has(other) ? promiseOf(other) * freshnessOf(other) : 0,
      );
      if (!probe?.path) break;
      tried.add(probe);
      const other = planOf(probe);
      if (!other || !hasRoomForMore(other)) continue;
      const taken = used.flatMap(({ path }) => path ?? []);
      const joins = probe.joins && used.some(({ path, joins }) => joins && path === probe.path);
      const both = joins ? withJoinedText(plan, other, probe.path) : withSecondHardship(plan, other, probe.path, taken);
      if (!both || !isSound(both, judge)) continue;
      plan = both;
      used.push(probe);
    }
    return { plan, used };
  }

  /** A failure is put down to the hardships at its place, or to all of them where there is none. */
  function learn(used: Probe[], failures: Signature[]): void {
    const isAt = ({ path }: Probe, failure: Signature): boolean =>
      path !== undefined && isWithin(failure.path, anyIndex(path));
    const blamed = new Set(
      failures.flatMap((failure) =>
        used.some((probe) => isAt(probe, failure)) ? used.filter((probe) => isAt(probe, failure)) : used,
      ),
    );
    const isNews = (probe: Probe): boolean => blamed.has(probe) && !broken.has(placeOf(probe));
    for (const featureOf of [triggerOf, ({ strategy }: Probe): string => strategy])
      for (const alike of groupBy(used, featureOf)) rates.add(featureOf(alike[0]), 1, Number(alike.some(isNews)));
    for (const probe of blamed) broken.add(placeOf(probe));
  }

  return () => {
    const hasFreshPlace = (alike: Probe[]): boolean =>
      alike.some((probe) => !isBarren(probe) && !broken.has(placeOf(probe)));
    const alike = pick(byTrigger, (own) => promiseOf(own[0]) * (hasFreshPlace(own) ? 1 : 0.01));
    const first = alike && pick(alike, freshnessOf);
    const [firstPlan, wording] = [first && planOf(first), pick(wordings, () => 1)];
    if (!first || !firstPlan || !wording) return undefined;
    const { plan, used } = withMoreHardships(first, firstPlan);
    return {
      plan,
      wording,
      onSent: () => used.forEach((probe) => rates.add(placeOf(probe), 1, 0)),
      learn: (failures) => learn(used, failures),
    };
  };
}
