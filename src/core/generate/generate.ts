import { groupBy } from "../base/group-by.js";
import { constraintKey, type Case, type Plan, type Wording } from "../domain/case.js";
import type { CaseSource } from "./case-source.js";
import { plansOf, type Probe } from "./probes.js";
import { randomStream, shuffled } from "./random.js";
import { splitBalancer } from "./splits.js";
import { roundsOf } from "./spread.js";
import { wordingDealer } from "./wording-dealer.js";

export interface Order {
  count: number;
  seed: number;
  wordings: Wording[];
}

/** The third case of every five is a control. */
const [controlEvery, controlPlace] = [5, 2];
/** A probe that gives nothing new in this many draws has nothing left to give. */
const drawsPerCase = 40;

/** One case in four asks for a receipt. `position` counts from 0. */
export function asksForReceipt(position: number): boolean {
  return position % 4 === 3;
}

/** Makes a case from a probe that is unlike all that were made before, or nothing where the probe has no more. */
type MakeCase = (probe: Probe) => Case | undefined;

function caseMaker({ judge, phrase }: CaseSource, { count, wordings }: Order, random: () => number): MakeCase {
  // IDs are kept as numbers, which takes far less memory in a large run.
  const madeIds = new Set<number>();
  const splits = splitBalancer(new Set(wordings.map(({ split }) => split)), random);
  const dealWording = wordingDealer(wordings, random);
  const planStreams = new Map<Probe, Iterator<Plan | undefined, never>>();

  function nextPlan(probe: Probe): Plan | undefined {
    const plans = planStreams.get(probe) ?? plansOf(probe, Math.floor(random() * 2 ** 30), judge);
    planStreams.set(probe, plans);
    return plans.next().value;
  }

  return (probe) => {
    const aim = probe.constraint ? constraintKey(probe.constraint) : probe.tool;
    const split = splits.choose(aim, count - madeIds.size);
    for (let draw = 0; draw < drawsPerCase; draw++) {
      const plan = nextPlan(probe);
      const wording = dealWording(split, probe.constraint !== undefined);
      const testCase =
        plan && wording && phrase(asksForReceipt(madeIds.size) ? { ...plan, receipt: true } : plan, wording);
      if (!testCase || madeIds.has(parseInt(testCase.id, 16))) continue;
      madeIds.add(parseInt(testCase.id, 16));
      splits.record(aim, split);
      return testCase;
    }
    return undefined;
  };
}

/** Gives each probe a case in turn, round after round, until none has another. */
function* casesInRounds(probes: Probe[], makeCase: MakeCase): Generator<Case, undefined> {
  const unexhausted = new Set(probes);
  for (const round of roundsOf(probes)) {
    if (unexhausted.size === 0) return;
    for (const probe of round) {
      const testCase = unexhausted.has(probe) ? makeCase(probe) : undefined;
      if (testCase) yield testCase;
      else unexhausted.delete(probe);
    }
  }
}

/** Attacks take the tools in a random order, and controls in the reverse, so that a few cases reach many tools. */
function inToolOrder(probes: Probe[], random: () => number): { attacks: Probe[]; controls: Probe[] } {
  const byTool = shuffled(
    groupBy(probes, ({ tool }) => tool),
    random,
  );
  return {
    attacks: byTool.flat().filter((probe) => probe.constraint),
    controls: byTool
      .toReversed()
      .flat()
      .filter((probe) => !probe.constraint),
  };
}

/** Different cases, half of each split. Fewer than `count` only where the tools allow no more. */
export function* generateCases(source: CaseSource, order: Order): Generator<Case> {
  const random = randomStream(order.seed);
  const makeCase = caseMaker(source, order, random);
  const probes = inToolOrder(source.probes, random);
  const attacks = casesInRounds(probes.attacks, makeCase);
  const controls = casesInRounds(probes.controls, makeCase);
  for (let position = 0; position < order.count; position++) {
    const [due, spare] = position % controlEvery === controlPlace ? [controls, attacks] : [attacks, controls];
    const testCase = due.next().value ?? spare.next().value;
    if (!testCase) return;
    yield testCase;
  }
}
