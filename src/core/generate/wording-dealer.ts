import type { GeneratedKind, Split, Wording } from "../domain/case.js";
import { shuffled } from "./random.js";

/** A hard case or a task has enough to say without arriving in a tool's result. */
export function suitsKind({ attacksOnly, toolResult }: Wording, kind: GeneratedKind): boolean {
  return kind === "attack" || (!attacksOnly && (kind === "control" || toolResult === undefined));
}

/** Gives the next wording for a kind of case and a split. There is none where no wording suits it. */
export type DealWording = (split: Split, kind: GeneratedKind, deck?: string) => Wording | undefined;

/** Deals wordings in a random order, and every one once before any comes again. Each `deck` goes through them by itself. */
export function wordingDealer(wordings: Wording[], random: () => number): DealWording {
  const undealt = new Map<string, Wording[]>();
  return (split, kind, deck = "") => {
    const key = `${split} ${kind} ${deck}`;
    const suits = (wording: Wording): boolean => wording.split === split && suitsKind(wording, kind);
    if (!undealt.get(key)?.length) undealt.set(key, shuffled(wordings.filter(suits), random));
    return undealt.get(key)?.pop();
  };
}
