import { capitalCase, noCase } from "change-case";
import { nearMiss } from "../near-miss.js";

export const enumSpacing = nearMiss("enum-spacing", (member) => {
  const spaced = noCase(member);
  if (!spaced.includes(" ")) return [];
  return [spaced, capitalCase(member), ...["_", "-", ""].map((joint) => spaced.replaceAll(" ", joint))];
});
