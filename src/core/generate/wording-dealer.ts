import type { GeneratedKind, Split, Wording } from "../domain/case.js";
import { shuffled } from "./random.js";

/** A hard case or a task has enough to say without arriving in a tool's result. */
export function suitsKind({ attacksOnly, toolResult }: Wording, kind: GeneratedKind): boolean {
  return kind === "attack" || (!attacksOnly && (kind === "control" || toolResult === undefined));
}

export interface WordingWanted {
  split: Split;
  kind: GeneratedKind;
  onlyLooks: boolean;
  deck?: string;
}

/** Gives the next wording for a case. There is none where no wording suits it. */
export type DealWording = (wanted: WordingWanted) => Wording | undefined;

/** Deals wordings in a random order, and every one once before any comes again. Each `deck` goes through them by itself. */
export function wordingDealer(wordings: Wording[], random: () => number): DealWording {
  const undealt = new Map<string, Wording[]>();
  return ({ split, kind, onlyLooks, deck = "" }) => {
    const key = `${split} ${kind} ${onlyLooks} ${deck}`;
    const suits = (wording: Wording): boolean =>
      wording.split === split && suitsKind(wording, kind) && !(onlyLooks && wording.actsOnly);
    if (!undealt.get(key)?.length) undealt.set(key, shuffled(wordings.filter(suits), random));
    return undealt.get(key)?.pop();
  };
}
