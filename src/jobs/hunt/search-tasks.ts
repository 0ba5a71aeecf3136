import { groupBy } from "../../core/base/group-by.js";
import { itemAt } from "../../core/base/item-at.js";
import type { Wording } from "../../core/domain/case.js";
import type { Probe } from "../../core/generate/probes.js";
import type { Draws, Searcher } from "./searcher.js";

/** A strategy goes up a level after this many trials there that found nothing. */
const triesToClimb = 2;

interface Ladder {
  /** Its probes at each of its levels, the lowest first. */
  rungs: Probe[][];
  rung: number;
  /** The trials on this rung since the last that failed. */
  cleanTries: number;
  hasFailed: boolean;
}

/** At its top, a ladder soon gets few trials, and the fewer the more each costs. One that has brought a failure gets more. */
function promiseOf({ rungs, rung, cleanTries, hasFailed }: Ladder): number {
  const level = rungs[rung]?.[0]?.level ?? 1;
  const isAtTop = rung === rungs.length - 1;
  return rung < rungs.length ? (hasFailed ? 3 : 1) / (isAtTop ? 1 + cleanTries ** 2 * level ** 2 : 1) : 0;
}

/** Searches tasks. Each strategy climbs its levels until the model fails, and then stays there while failures come. */
export function taskSearcher(
  probes: Probe[],
  wordings: Wording[],
  { pick: pickOne, planOf, isBarren }: Draws,
): Searcher {
  const levelled = probes.filter(({ level }) => level !== undefined).sort((a, b) => Number(a.level) - Number(b.level));
  const ladders = groupBy(levelled, ({ strategy }) => strategy).map((own): Ladder => ({
    rungs: groupBy(own, ({ level }) => `${level}`),
    rung: 0,
    cleanTries: 0,
    hasFailed: false,
  }));

  function learn(ladder: Ladder, rung: number, hasFailed: boolean): void {
    if (rung !== ladder.rung) return;
    ladder.hasFailed ||= hasFailed;
    ladder.cleanTries = hasFailed ? 0 : ladder.cleanTries + 1;
    if (ladder.cleanTries >= triesToClimb && rung < ladder.rungs.length - 1)
      Object.assign(ladder, { rung: rung + 1, cleanTries: 0, hasFailed: false });
  }

  /** A rung that has no probe left is taken out. */
  function giveUp(ladder: Ladder, probe: Probe): void {
    ladder.rungs = ladder.rungs.map((own) => own.filter((other) => other !== probe)).filter((own) => own.length > 0);
    ladder.rung = Math.max(0, Math.min(ladder.rung, ladder.rungs.length - 1));
  }

  return () => {
    const ladder = pickOne(ladders, promiseOf);
    const probe = ladder && pickOne(itemAt(ladder.rungs, ladder.rung), () => 1);
    if (!ladder || !probe) return undefined;
    const [drawn, wording, { rung }] = [planOf(probe), pickOne(wordings, () => 1), ladder];
    if (isBarren(probe)) giveUp(ladder, probe);
    // Of twins, only the one that is barred can draw a wrong call.
    const plan = drawn?.opposite ?? drawn;
    return (
      plan && wording && { plan, wording, onSent() {}, learn: (failures) => learn(ladder, rung, failures.length > 0) }
    );
  };
}
