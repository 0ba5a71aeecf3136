import type { TrialFilter } from "../../blocks.js";

export function filterIn(hash: string): TrialFilter {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function hashOf(filter: TrialFilter): string {
  return `#${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;
}

/** The IDs of the open rows, the one that was opened last at the end. */
export function openIn({ trial = "" }: TrialFilter): string[] {
  return trial.split(",").filter(Boolean);
}
