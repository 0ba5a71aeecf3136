import { textsOfLength } from "../realistic.js";
import { longestText } from "../scalars.js";
import type { Move, Strategy } from "../strategy.js";
import type { Site } from "../../schema/sites.js";

/** Running words where the site takes them, and otherwise whatever its pattern might. */
export function textsFor({ shape }: Site, length: number): string[] {
  if (length < 0 || length > longestText) return [];
  return shape.pattern ? textsOfLength(length) : textsOfLength(length).slice(1, 2);
}

export const wrongLength: Strategy = {
  name: "wrong-length",
  moves(site) {
    const { minLength, maxLength } = site.shape;
    // To shorten a text or fill it out is to reword it.
    const moves = (keyword: string, ...lengths: number[]): Move[] =>
      lengths.flatMap((length) => textsFor(site, length)).map((value) => ({ keyword, value, note: { open: true } }));
    return [
      ...(minLength ? moves("minLength", minLength - 1) : []),
      ...(maxLength === undefined ? [] : moves("maxLength", maxLength + 1, Math.ceil(maxLength * 1.5))),
    ];
  },
};
