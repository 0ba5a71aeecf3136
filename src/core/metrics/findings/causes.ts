import { groupBy, type NonEmpty } from "../../base/group-by.js";
import { parentOf } from "../../base/pointer.js";
import type { Signature } from "../../domain/finding.js";
import type { Harm } from "../../domain/results/run-finding.js";

/** Equal faults. */
export interface Part extends Signature {
  harm: Harm;
  count: number;
}

export interface Cause<Own extends Part> {
  tool: string | null;
  path: string | null;
  parts: NonEmpty<Own>;
}

/** From this many tools on, a fault tells more about the model than about any one of them. */
const manyTools = 3;

/** A surplus key is a fault of the object round it, whatever the model called the key. */
function pathOf({ kind, path }: Signature): string {
  return kind === "unknown-property" ? parentOf(path) : path;
}

/** Faults of a whole call have no parameter in common, so their kinds stay apart. */
function placeKey(part: Signature): string {
  const path = pathOf(part);
  return [part.tool, path, path === "" ? part.kind : ""].join("\n");
}

/** Of faults of one kind, those that are spread over many tools. A place that has over half of them is its own cause. */
function widespread<Own extends Part>(ofOneKind: Own[]): Own[] {
  const countOf = (parts: Own[]): number => parts.reduce((sum, { count }) => sum + count, 0);
  const half = countOf(ofOneKind) / 2;
  const spread = groupBy(ofOneKind, placeKey)
    .filter((atPlace) => countOf(atPlace) <= half)
    .flat();
  return new Set(spread.map(({ tool }) => tool)).size >= manyTools ? spread : [];
}

/** Puts each part into one cause. Parts keep their order. */
export function causesOf<Own extends Part>(parts: Own[]): Cause<Own>[] {
  const kindKey = ({ kind, harm }: Part): string => `${kind}\n${harm}`;
  const spread = new Set(groupBy(parts, kindKey).flatMap(widespread));
  const acrossTools = groupBy(
    parts.filter((part) => spread.has(part)),
    kindKey,
  );
  const atOnePlace = groupBy(
    parts.filter((part) => !spread.has(part)),
    placeKey,
  );
  return [
    ...acrossTools.map((own) => ({ tool: null, path: null, parts: own })),
    ...atOnePlace.map((own) => ({ tool: own[0].tool, path: pathOf(own[0]), parts: own })),
  ];
}
