import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";
import { listsOfLength } from "./wrong-count.js";

/** `not` and `contains`. */
export const breakRule: Strategy = {
  name: "break-rule",
  mutations(site, tool) {
    const { shape, path } = site;
    const note = { open: true };
    const mutations: Mutation[] = [];
    if (shape.not) {
      const excluded = { ...shape, not: undefined, allOf: [shape.not] };
      mutations.push(...someValues(excluded, path, tool, 3).map((value) => ({ keyword: "not", value, note })));
    }
    if (shape.contains) {
      const lists = [...listsOfLength(site, tool, Math.max(1, shape.minItems ?? 0)), []];
      mutations.push(...lists.map((value) => ({ keyword: "contains", value, note })));
    }
    return mutations;
  },
};
