import { nearMiss } from "../near-miss.js";

export const enumCase = nearMiss("enum-case", (member) => [
  member.toUpperCase(),
  member.toLowerCase(),
  member.replace(/^./, (first) => first.toUpperCase()),
]);
