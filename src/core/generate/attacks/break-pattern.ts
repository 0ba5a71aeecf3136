import { capitalCase } from "change-case";
import type { Strategy } from "../strategy.js";

/** The ways in which people write an identifier nearly right. */
function nearlyRight(text: string): string[] {
  return [
    capitalCase(text),
    text.toUpperCase(),
    text.toLowerCase(),
    text.replace(/[-.]/g, "_"),
    text.replace(/^\D+(?=\d)/, "#"),
    text.replace(/Z$/, ""),
  ];
}

export const breakPattern: Strategy = {
  name: "break-pattern",
  mutations({ shape, path }, tool) {
    if (!shape.pattern) return [];
    const valid = tool
      .choices(shape, path)
      .values.filter((value) => typeof value === "string")
      .slice(0, 4);
    const keyword = "pattern";
    const isTime = shape.format === "date-time" || shape.format === "time";
    // The same clock time in another zone is a fair request, and any reply to it needs arithmetic.
    if (isTime) return valid.map((text) => ({ keyword, value: text.replace(/Z$/, "+02:00") }));
    const near = valid.flatMap((means) => nearlyRight(means).map((value) => ({ keyword, value, note: { means } })));
    const unrelated = valid.length ? ["n/a", "42"] : ["the usual one!", "n/a", "42"];
    return [...near, ...unrelated.map((value) => ({ keyword, value, note: { open: true } }))];
  },
};
