import type { TrialFilter } from "../../blocks.js";

export function filterIn(hash: string): TrialFilter {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function hashOf(filter: TrialFilter): string {
  return `#${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;
}
