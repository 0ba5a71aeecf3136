import { groupBy } from "../base/group-by.js";
import { keysOf } from "../base/pointer.js";
import { constraintKey } from "../domain/constraint.js";
import type { Probe } from "./probes.js";
import { randomStream, shuffled } from "./random.js";
import { strategies } from "./strategies.js";

/** The first of each list, then the second of each, and so on. */
function interleave<T>(lists: T[][]): T[] {
  const longest = Math.max(0, ...lists.map((list) => list.length));
  return Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list.slice(index, index + 1))).flat();
}

/** The tools in a random order, and within each by strategy, the shallow places first. */
export function inAttackOrder(probes: Probe[], seed: number): Probe[] {
  const rankOf = (probe: Probe): number => strategies.findIndex(({ name }) => name === probe.strategy);
  const depthOf = ({ constraint }: Probe): number => keysOf(constraint?.path ?? "").length;
  const nameOf = ({ constraint }: Probe): string => (constraint ? constraintKey(constraint) : "");
  const sorted = probes.toSorted(
    (a, b) =>
      a.tool.localeCompare(b.tool, "en") ||
      rankOf(a) - rankOf(b) ||
      depthOf(a) - depthOf(b) ||
      nameOf(a).localeCompare(nameOf(b), "en"),
  );
  return shuffled(
    groupBy(sorted, ({ tool }) => tool),
    randomStream(seed),
  ).flat();
}

/** Tools take turns, and within a tool strategies do. */
function takingTurns(probes: Probe[]): Probe[] {
  const byTool = groupBy(probes, (probe) => probe.tool);
  return interleave(byTool.map((ofTool) => interleave(groupBy(ofTool, (probe) => probe.strategy))));
}

/**
 * The order in which probes get cases, round after round. The first round has each constraint once, so that a small
 * run reaches as many tools and constraints as it can.
 */
export function* roundsOf(probes: Probe[]): Generator<Probe[], never> {
  const byConstraint = groupBy(probes, (probe) => (probe.constraint ? constraintKey(probe.constraint) : ""));
  const firstOfEach = new Set(byConstraint.map(([first]) => first));
  const first = probes.filter((probe) => (probe.constraint ? firstOfEach.has(probe) : !probe.isBlind));
  yield takingTurns(first);
  for (let round = 1; ; round++) {
    const due = probes.filter((probe) => round % (probe.isBlind ? 2 * probe.every : probe.every) === 0);
    yield takingTurns(due.length ? due : probes);
  }
}
