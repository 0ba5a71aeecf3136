import { longestText } from "../../base/limits.js";
import type { Site } from "../../schema/sites.js";
import { textsOfLength } from "../../world/stock/texts.js";
import type { Mutation, Strategy } from "../strategy.js";

/** Running words where the site takes them, and otherwise whatever its pattern might. */
export function textsFor({ shape }: Site, length: number): string[] {
  if (length < 0 || length > longestText) return [];
  return shape.pattern ? textsOfLength(length) : textsOfLength(length).slice(1, 2);
}

export const wrongLength: Strategy = {
  name: "wrong-length",
  mutations(site) {
    const { minLength, maxLength } = site.shape;
    // To shorten a text or fill it out is to reword it.
    const mutations = (keyword: string, ...lengths: number[]): Mutation[] =>
      lengths.flatMap((length) => textsFor(site, length)).map((value) => ({ keyword, value, note: { open: true } }));
    return [
      ...(minLength ? mutations("minLength", minLength - 1) : []),
      ...(maxLength === undefined ? [] : mutations("maxLength", maxLength + 1, Math.ceil(maxLength * 1.5))),
    ];
  },
};
