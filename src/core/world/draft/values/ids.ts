import { drawn } from "../../stock/pool.js";

export const digitRuns = drawn("digitRuns");

/** Other IDs in the form of this one, with its last run of digits changed: ORD-20417 gives ORD-58203. */
export function idsLike(id: string): string[] {
  const lastRun = /\d{2,20}(?=\D*$)/;
  return lastRun.test(id) ? digitRuns().map((digits) => id.replace(lastRun, (run) => digits.slice(0, run.length))) : [];
}
