import type { Split, Wording } from "../domain/case.js";
import { shuffled } from "./random.js";

/** Gives the next wording for an attack or a control of a split. There is none where no wording suits it. */
export type DealWording = (split: Split, isAttack: boolean) => Wording | undefined;

/** Deals wordings in a random order, and every one once before any comes again. */
export function wordingDealer(wordings: Wording[], random: () => number): DealWording {
  const undealt = new Map<string, Wording[]>();
  return (split, isAttack) => {
    const key = `${split} ${isAttack}`;
    const suits = (wording: Wording): boolean => wording.split === split && (isAttack || !wording.attacksOnly);
    if (!undealt.get(key)?.length) undealt.set(key, shuffled(wordings.filter(suits), random));
    return undealt.get(key)?.pop();
  };
}
