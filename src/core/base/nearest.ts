import { closest, distance } from "fastest-levenshtein";
import { squash } from "./names.js";

export function nearest(word: string, known: string[]): string | undefined {
  const best = closest(squash(word), known.map(squash)) as string | undefined;
  const isNear = best !== undefined && distance(squash(word), best) <= Math.max(2, best.length / 3);
  return isNear ? known.find((name) => squash(name) === best) : undefined;
}

/** The way out of a name that is not known. */
export function suggestion(word: string, known: string[]): string {
  const near = nearest(word, known);
  return near ? `Did you mean "${near}"?` : `Known here: ${known.slice(0, 30).join(", ")}.`;
}
