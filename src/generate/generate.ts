import type { Rules } from "../judge/violations.js";
import { constraintKey, type Case, type Coverage, type Plan, type Split, type Wording } from "../domain/case.js";
import type { Tool } from "../schema/tools.js";
import { coverageOf } from "./coverage.js";
import { planJudge, plansOf, probesOf, type PlanJudge, type Probe } from "./probes.js";
import { randomStream, shuffled } from "./random.js";
import { roundsOf } from "./spread.js";
import { phraser, type Phrase } from "./wording.js";

/** All that can be asked of a tool set. */
export interface Repertoire {
  probes: Probe[];
  coverage: Coverage[];
  judge: PlanJudge;
  phrase: Phrase;
}

export function repertoireOf(tools: Tool[], rules: Rules): Repertoire {
  const judge = planJudge(tools, rules);
  const byTool = tools.map((tool) => ({ tool, probes: probesOf(tool, tools, judge) }));
  return {
    probes: byTool.flatMap(({ probes }) => probes),
    coverage: byTool.flatMap(({ tool, probes }) => coverageOf(tool, probes, rules)),
    judge,
    phrase: phraser(tools),
  };
}

export interface Order {
  count: number;
  seed: number;
  wordings: Wording[];
}

const oneControlIn = 5;
/** A probe that gives nothing new in this many draws has nothing left to give. */
const patience = 40;

/** Different cases, half of each split. Fewer than `count` only where the tools allow no more. */
export function* generateCases(
  { probes, judge, phrase }: Repertoire,
  { count, seed, wordings }: Order,
): Generator<Case> {
  const random = randomStream(seed);
  const seen = new Set<number>();
  const splits = (["dev", "held-out"] as const).filter((split) => wordings.some((wording) => wording.split === split));
  /** How many more dev than held-out cases there are: in all, and for each constraint. */
  const lean = new Map<string, number>();
  const decks = new Map<string, Wording[]>();
  const sources = new Map<Probe, Iterator<Plan | undefined, never>>();

  function nextWording(split: Split, isAttack: boolean): Wording | undefined {
    const key = `${split} ${isAttack}`;
    const usable = (wording: Wording): boolean => wording.split === split && (isAttack || !wording.attacksOnly);
    if (!decks.get(key)?.length) decks.set(key, shuffled(wordings.filter(usable), random));
    return decks.get(key)?.pop();
  }

  function draw(probe: Probe): Case | undefined {
    const key = probe.constraint ? constraintKey(probe.constraint) : probe.tool;
    const [own = 0, overall = 0] = [lean.get(key), lean.get("")];
    const mustBalance = Math.abs(overall) >= count - seen.size;
    const order = ((mustBalance ? overall : own) || overall || random() - 0.5) > 0 ? splits.toReversed() : splits;
    const plans = sources.get(probe) ?? plansOf(probe, Math.floor(random() * 2 ** 30), judge);
    sources.set(probe, plans);
    for (let tries = 0; tries < patience; tries++) {
      const plan = plans.next().value;
      const wording = nextWording(order[0] ?? "dev", probe.constraint !== undefined);
      const drawn = plan && wording && phrase(plan, wording);
      if (!drawn || seen.has(parseInt(drawn.id, 16))) continue;
      seen.add(parseInt(drawn.id, 16));
      const step = drawn.split === "dev" ? 1 : -1;
      lean.set(key, own + step).set("", overall + step);
      return drawn;
    }
    return undefined;
  }

  function* casesFrom(all: Probe[]): Generator<Case, undefined> {
    const live = new Set(all);
    for (const round of roundsOf(all)) {
      if (live.size === 0) return;
      for (const probe of round) {
        const drawn = live.has(probe) ? draw(probe) : undefined;
        if (drawn) yield drawn;
        else live.delete(probe);
      }
    }
  }

  const tools = [...new Set(probes.map((probe) => probe.tool))];
  const rank = new Map(shuffled(tools, random).map((tool, index) => [tool, index]));
  const weight = (probe: Probe): number => rank.get(probe.tool) ?? 0;
  // Controls start from the other end of the tools, so that with few cases they reach those that the attacks do not.
  const attacks = casesFrom(probes.filter((probe) => probe.constraint).sort((a, b) => weight(a) - weight(b)));
  const controls = casesFrom(probes.filter((probe) => !probe.constraint).sort((a, b) => weight(b) - weight(a)));
  while (seen.size < count) {
    const [first, second] = seen.size % oneControlIn === 2 ? [controls, attacks] : [attacks, controls];
    const next = first.next().value ?? second.next().value;
    if (!next) return;
    yield next;
  }
}
