import { itemAt } from "../../base/item-at.js";
import { equal, isObject, type Json, type JsonObject } from "../../base/json.js";
import { child, member } from "../../base/pointer.js";

/** One place where a call differs from the request. */
export interface ValueDifference {
  /** The place in the request. For a value that only the call has, the place that it would have there. */
  askedPath: string;
  /** The place in the call, which differs where a list is in another order. For a missing value, `askedPath`. */
  path: string;
  asked?: Json;
  given?: Json;
  /** A whole item of a list is missing or extra. */
  isItem?: boolean;
}

export interface Comparer {
  isSame(asked: Json, given: Json, askedPath: string): boolean;
  /** Whether a value is to be compared as a whole, and not member by member. */
  isAtomic(askedPath: string): boolean;
  /** Whether the order of a list counts, as it does in a tuple. */
  isOrdered(askedPath: string): boolean;
}

type Place = Pick<ValueDifference, "askedPath" | "path">;

function within({ askedPath, path }: Place, askedKey: string | number, key = askedKey): Place {
  return { askedPath: child(askedPath, askedKey), path: child(path, key) };
}

/** For each wanted thing, the index of the given one that is most like it. The closest pairs are made first. */
export function closestPairs<A, B>(
  wanted: A[],
  given: B[],
  distanceOf: (a: A, b: B, wantedIndex: number, index: number) => number,
): Map<number, number> {
  const candidates = wanted.flatMap((item, wantedIndex) =>
    given.map((other, index) => ({
      wantedIndex,
      index,
      distance: distanceOf(item, other, wantedIndex, index),
      shift: Math.abs(wantedIndex - index),
    })),
  );
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  for (const { wantedIndex, index } of candidates.sort((a, b) => a.distance - b.distance || a.shift - b.shift)) {
    if (pairs.has(wantedIndex) || taken.has(index)) continue;
    pairs.set(wantedIndex, index);
    taken.add(index);
  }
  return pairs;
}

function pairedItems(asked: Json[], given: Json[], place: Place, comparer: Comparer): Map<number, number> {
  if (comparer.isOrdered(place.askedPath))
    return new Map(asked.slice(0, given.length).map((_, index) => [index, index]));
  return closestPairs(
    asked,
    given,
    (item, other, askedIndex, index) => differencesAt(item, other, within(place, askedIndex, index), comparer).length,
  );
}

function listDifferences(asked: Json[], given: Json[], place: Place, comparer: Comparer): ValueDifference[] {
  const pairs = pairedItems(asked, given, place, comparer);
  const paired = new Set(pairs.values());
  const ofAsked = asked.flatMap((item, askedIndex): ValueDifference[] => {
    const index = pairs.get(askedIndex);
    if (index === undefined) return [{ ...within(place, askedIndex), asked: item, isItem: true }];
    return differencesAt(item, itemAt(given, index), within(place, askedIndex, index), comparer);
  });
  const extra = given.flatMap((item, index) =>
    paired.has(index) ? [] : [{ ...within(place, asked.length, index), given: item, isItem: true }],
  );
  return [...ofAsked, ...extra];
}

function differencesAt(
  asked: Json | undefined,
  sent: Json | undefined,
  place: Place,
  comparer: Comparer,
): ValueDifference[] {
  // In strict mode, null is how a model leaves a value out.
  const given = sent ?? undefined;
  if (equal(asked ?? undefined, given)) return [];
  if (asked === undefined || given === undefined) return [{ asked, given, ...place }];
  const isAtomic = comparer.isAtomic(place.askedPath);
  if (!isAtomic && Array.isArray(asked) && Array.isArray(given)) return listDifferences(asked, given, place, comparer);
  if (!isAtomic && isObject(asked) && isObject(given)) {
    const keys = [...new Set([...Object.keys(asked), ...Object.keys(given)])];
    return keys.flatMap((key) => differencesAt(member(asked, key), member(given, key), within(place, key), comparer));
  }
  return comparer.isSame(asked, given, place.askedPath) ? [] : [{ asked, given, ...place }];
}

/** How a call's arguments differ from those that were asked for. The order of keys, and of a list's items, is free. */
export function differencesOf(asked: JsonObject, given: JsonObject, comparer: Comparer): ValueDifference[] {
  return differencesAt(asked, given, { askedPath: "", path: "" }, comparer);
}
