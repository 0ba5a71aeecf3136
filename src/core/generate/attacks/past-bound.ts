import { rounded, stepOf } from "../../schema/number-range.js";
import type { Mutation, Strategy } from "../strategy.js";

export const pastBound: Strategy = {
  name: "past-bound",
  mutations({ shape }) {
    const step = stepOf(shape);
    const mutations: Mutation[] = [];
    const add = (keyword: string, ...values: number[]): void => {
      for (const value of values) mutations.push({ keyword, value: rounded(value) });
    };
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = shape;
    // zod bounds every integer by the largest that JavaScript can hold. No request goes past that.
    const isReal = (bound: number | undefined): bound is number => bound !== undefined && Math.abs(bound) < 2 ** 52;
    if (isReal(minimum)) add("minimum", minimum - step, Math.min(-10 * step, minimum - 10 * step));
    if (isReal(maximum)) add("maximum", maximum + step, maximum > 0 ? maximum * 10 : maximum + 10 * step);
    if (isReal(exclusiveMinimum)) add("exclusiveMinimum", exclusiveMinimum, exclusiveMinimum - 10 * step);
    if (isReal(exclusiveMaximum)) add("exclusiveMaximum", exclusiveMaximum, exclusiveMaximum + 10 * step);
    if (multipleOf) {
      const start = Math.ceil((minimum ?? exclusiveMinimum ?? 0) / multipleOf) * multipleOf;
      add("multipleOf", start + multipleOf + 1, start + multipleOf * 2.5, start + multipleOf * 1234.5);
    }
    return mutations;
  },
};
