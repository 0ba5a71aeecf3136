import { allowedValues } from "../schema/schema.js";
import type { Strategy } from "./strategy.js";

/** A strategy that asks for each member of an enum in another spelling. `isOpen` marks one that may fairly be read otherwise. */
export function nearMiss(
  name: string,
  variants: (member: string) => string[],
  isOpen?: (member: string) => boolean,
): Strategy {
  return {
    name,
    mutations({ shape }) {
      const members = (allowedValues(shape) ?? []).filter((value) => typeof value === "string").slice(0, 12);
      const keyword = shape.const === undefined ? "enum" : "const";
      return members.flatMap((means) =>
        variants(means).map((value) => ({ keyword, value, note: isOpen?.(means) ? { open: true } : { means } })),
      );
    },
  };
}
