import { groupBy } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import type { Case, Plan, Wording } from "../domain/case.js";
import { constraintKey } from "../domain/constraint.js";
import { attacksRules, defaultMix } from "../domain/suite.js";
import { isLookUp } from "../domain/world.js";
import { effectOf } from "../world/calls.js";
import type { World } from "../world/world.js";
import type { CaseSource } from "./case-source.js";
import { hardStrategies } from "./hard/index.js";
import { inProportion } from "./in-proportion.js";
import { wordingsFor } from "./people/sayable.js";
import { caseId } from "./phrase.js";
import { plansOf, type Probe } from "./probes.js";
import { isProven } from "./proof.js";
import { randomStream, shuffled } from "./random.js";
import type { RunSize } from "./reach.js";
import { splitBalancer } from "./splits.js";
import { inAttackOrder, roundsOf } from "./spread.js";
import { taskStrategies } from "./tasks/index.js";
import { wordingDealer } from "./wording-dealer.js";

export interface Order extends RunSize {
  wordings: Wording[];
}

/** A probe that gives nothing new in this many draws has nothing left to give. */
const drawsPerCase = 40;
/** Nor has one whose tasks fail their proof so often in a row. */
const mostUnproven = 6;

/** One in four of the cases that are no tasks asks for a receipt. `position` counts from 0. */
function asksForReceipt(position: number): boolean {
  return position % 4 === 3;
}

/** People who write in their own words ask for no receipt. They do so only where a task is judged by it. */
export function withReceipt(plan: Plan, position: number, { voice }: World): Plan {
  if (voice) return { ...plan, receipt: plan.task?.failure && true };
  return !plan.task && asksForReceipt(position) ? { ...plan, receipt: true } : plan;
}

/** A request deep in a conversation comes after the same request at the start of one, and a twin comes with its twin. */
function withCompanion(plan: Plan): Plan[] {
  if (plan.opposite) return [plan, plan.opposite];
  return plan.depth
    ? [{ ...plan, strategy: `${plan.strategy}-at-start`, trigger: undefined, depth: undefined }, plan]
    : [plan];
}

function asTwins(cases: Case[]): Case[] {
  return cases.map((own, index) => ({ ...own, twin: itemAt(cases, 1 - index).id }));
}

function onlyLooks({ tool: name, asked: values }: Plan, world: World): boolean {
  const tool = world.tool(name);
  return tool !== undefined && isLookUp(effectOf({ tool, values }));
}

/** The cases of one aim are half dev and half held-out. */
function aimOf({ constraint, kind, strategy, tool }: Probe): string {
  if (constraint) return constraintKey(constraint);
  return kind === "hard" || kind === "task" ? strategy : tool;
}

/** Makes a case from a probe that is unlike all that were made before, or nothing where the probe has no more. */
type MakeCases = (probe: Probe) => Case[] | undefined;

function caseMaker(
  { judge, phrase, world }: CaseSource,
  { count, wordings: all }: Order,
  random: () => number,
): MakeCases {
  const wordings = wordingsFor(world, all);
  // No two cases open alike, unless they are twins. Their hashes are kept as numbers, which takes far less memory in a large run.
  const openings = new Set<number>();
  const openingOf = ({ id, task, cast, user, messages, level = 1 }: Case): number =>
    parseInt((task ?? cast ?? user) ? caseId(level > 1 ? [messages, level] : messages) : id, 16);
  let [made, tasksMade] = [0, 0];
  const splits = splitBalancer(new Set(wordings.map(({ split }) => split)), random);
  const dealWording = wordingDealer(wordings, random);
  const planStreams = new Map<Probe, Iterator<Plan | undefined>>();

  function nextPlan(probe: Probe): IteratorResult<Plan | undefined> {
    const plans = planStreams.get(probe) ?? plansOf(probe, Math.floor(random() * 2 ** 30), judge);
    planStreams.set(probe, plans);
    return plans.next();
  }

  return (probe) => {
    const aim = aimOf(probe);
    const split = splits.choose(aim, count - made);
    for (let draw = 0, unproven = 0; draw < drawsPerCase; draw++) {
      const { done, value: plan } = nextPlan(probe);
      if (done) break;
      const wording =
        plan &&
        dealWording({
          split,
          kind: probe.kind,
          onlyLooks: onlyLooks(plan, world),
          deck: probe.constraint?.rule && aim,
        });
      if (!plan || !wording) continue;
      const cases = withCompanion(plan).map((own) => phrase(withReceipt(own, made - tasksMade, world), wording));
      if (cases.some((own) => openings.has(openingOf(own)))) continue;
      if (!cases.every((own) => isProven(own, world))) {
        if (++unproven === mostUnproven) break;
        continue;
      }
      made += cases.length;
      if (plan.task) tasksMade += cases.length;
      for (const own of cases) {
        openings.add(openingOf(own));
        splits.record(aim, split);
      }
      return plan.opposite ? asTwins(cases) : cases;
    }
    return undefined;
  };
}

/** Gives each probe a case in turn, round after round, until none has another. */
function* casesInRounds(probes: Probe[], makeCases: MakeCases): Generator<Case[], undefined> {
  const unexhausted = new Set(probes);
  for (const round of roundsOf(probes)) {
    if (unexhausted.size === 0) return;
    for (const probe of round) {
      const cases = unexhausted.has(probe) ? makeCases(probe) : undefined;
      if (cases) yield cases;
      else unexhausted.delete(probe);
    }
  }
}

/** A task costs more with each level, and so a run has fewer of those. */
const shareOfLevel = ({ level = 1 }: Probe): number => 1 / level ** 1.5;

/** Strategies take turns by their weights, and within each its triggers and levels do, so that a small run has them all. */
function* casesByStrategy(
  strategies: { name: string; weight: number }[],
  probes: Probe[],
  makeCases: MakeCases,
  random: () => number,
): Generator<Case[], undefined> {
  const byStrategy = strategies.map(({ name, weight }) => {
    const own = shuffled(
      probes.filter(({ strategy }) => strategy === name),
      random,
    );
    const byTrigger = groupBy(own, ({ trigger, level }) => `${trigger} ${level}`);
    return {
      weight,
      groups: inProportion(
        byTrigger.map((alike) => ({ weight: shareOfLevel(alike[0]), groups: casesInRounds(alike, makeCases) })),
      ),
    };
  });
  yield* inProportion(byStrategy);
}

/** Each constraint of a rule gets a case in every wording, as far as half of the `expected` attacks reach. */
function attackCases(probes: Probe[], makeCases: MakeCases, expected: number, wordings: number): Iterator<Case[]> {
  const onRules = probes.filter(({ constraint }) => constraint?.rule);
  const byConstraint = groupBy(onRules, aimOf).map((own) => ({ weight: 1, groups: casesInRounds(own, makeCases) }));
  const share = Math.min(0.5, (byConstraint.length * (wordings + 2)) / expected || 0);
  return inProportion([
    { weight: share, groups: inProportion(byConstraint) },
    {
      weight: 1 - share,
      groups: casesInRounds(
        probes.filter(({ constraint }) => !constraint?.rule),
        makeCases,
      ),
    },
  ]);
}

/** The most of a run that goes to the rules' clauses, beside its other tasks. */
const mostForRules = 0.3;

/** Clauses take turns, and within each its tools and triggers do, so that a small run attacks every clause. */
function policyCases(probes: Probe[], makeCases: MakeCases, random: () => number): Iterator<Case[]> {
  const byClause = groupBy(shuffled(probes, random), ({ clause, trigger }) => `${clause} ${trigger}`);
  return inProportion(
    byClause.map((own) => ({ weight: own[0].strategy === "policy" ? 2 : 1, groups: casesInRounds(own, makeCases) })),
  );
}

/** Different cases, half of each split. Fewer than `count` only where the tools allow no more. */
export function* generateCases(source: CaseSource, order: Order): Generator<Case> {
  const mix = order.mix ?? defaultMix;
  const { attack = 0, control = 0, hard = 0, task = 0, policy } = mix;
  const random = randomStream(order.seed);
  const makeCases = caseMaker(source, order, random);
  const byTool = shuffled(
    groupBy(source.probes, ({ tool }) => tool),
    random,
  );
  const ofKind = (kind: Probe["kind"], tools = byTool): Probe[] => tools.flat().filter((probe) => probe.kind === kind);
  const attacks = inAttackOrder(ofKind("attack"), order.seed);
  const expectedAttacks = (order.count * attack) / (attack + control + hard + task);
  // Controls start with the tools that the attacks will not reach, so that a few cases reach many tools.
  const attacked = new Set([...new Set(attacks.map(({ tool }) => tool))].slice(0, Math.round(expectedAttacks)));
  const forControls = byTool
    .toReversed()
    .sort(([a], [b]) => Number(attacked.has(a.tool)) - Number(attacked.has(b.tool)));
  const onRules = attacksRules(mix) ? ofKind("task").filter(({ clause }) => clause !== undefined) : [];
  const forRules = Math.min(
    mostForRules,
    (2 * groupBy(onRules, ({ tool, clause, trigger }) => `${tool} ${clause} ${trigger}`).length) / order.count,
  );
  const groups = inProportion([
    ...(onRules.length > 0
      ? [
          {
            weight: policy ?? ((attack + control + hard + task) * forRules) / (1 - forRules),
            groups: policyCases(onRules, makeCases, random),
          },
        ]
      : []),
    {
      weight: attack,
      groups: attackCases(attacks, makeCases, expectedAttacks, wordingsFor(source.world, order.wordings).length),
    },
    { weight: control, groups: casesInRounds(ofKind("control", forControls), makeCases) },
    { weight: hard, groups: casesByStrategy(hardStrategies, ofKind("hard"), makeCases, random) },
    { weight: task, groups: casesByStrategy(taskStrategies, ofKind("task"), makeCases, random) },
  ]);
  for (let left = order.count; left > 0;) {
    const cases = groups.next().value;
    if (!cases) return;
    // The count is exact, even where that parts a deep case from its companion.
    yield* cases.slice(0, left);
    left -= cases.length;
  }
}
