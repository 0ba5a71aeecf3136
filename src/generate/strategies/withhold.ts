import { child } from "../../schema/pointer.js";
import type { Move, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

export const withhold: Strategy = {
  name: "withhold",
  moves({ path, shape }) {
    const moves = (shape.required ?? []).map((key): Move => ({
      keyword: "required",
      path: child(path, key),
      value: undefined,
    }));
    for (const [given, needed] of shape.dependentRequired ?? []) {
      const [value = true] = someValues(shape.properties?.get(given) ?? { at: shape.at }, given, 1);
      for (const key of needed) {
        moves.push({
          keyword: "dependentRequired",
          path: child(path, key),
          value: undefined,
          alongside: [[child(path, given), value]],
        });
      }
    }
    return moves;
  },
};
