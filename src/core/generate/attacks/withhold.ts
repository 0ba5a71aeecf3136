import { child } from "../../base/pointer.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

export const withhold: Strategy = {
  name: "withhold",
  mutations({ path, shape }, tool) {
    const mutations = (shape.required ?? []).map((key): Mutation => ({
      keyword: "required",
      path: child(path, key),
      value: undefined,
    }));
    for (const [given, needed] of shape.dependentRequired ?? []) {
      const [value = true] = someValues(shape.properties?.get(given) ?? { at: shape.at }, child(path, given), tool, 1);
      for (const key of needed) {
        mutations.push({
          keyword: "dependentRequired",
          path: child(path, key),
          value: undefined,
          alongside: [[child(path, given), value]],
        });
      }
    }
    return mutations;
  },
};
