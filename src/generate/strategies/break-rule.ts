import type { Move, Strategy } from "../strategy.js";
import { someValues } from "../values.js";
import { listsOfLength } from "./wrong-count.js";

/** `not` and `contains`. */
export const breakRule: Strategy = {
  name: "break-rule",
  moves(site) {
    const { shape, name } = site;
    const note = { open: true };
    const moves: Move[] = [];
    if (shape.not) {
      const excluded = { ...shape, not: undefined, allOf: [shape.not] };
      moves.push(...someValues(excluded, name, 3).map((value) => ({ keyword: "not", value, note })));
    }
    if (shape.contains) {
      const lists = [...listsOfLength(site, Math.max(1, shape.minItems ?? 0)), []];
      moves.push(...lists.map((value) => ({ keyword: "contains", value, note })));
    }
    return moves;
  },
};
