import type { Case, Coverage } from "../domain/case.js";
import type { Suite } from "../domain/suite.js";
import { generateCases, repertoireOf } from "../generate/generate.js";
import type { Tool } from "../schema/tools.js";

export interface Planned {
  cases: Iterable<Case>;
  coverage: Coverage[];
}

/** The cases of a run in the order in which they are sent: saved failures, written cases, generated ones. */
export function planCases(suite: Suite, tools: Tool[]): Planned {
  const repertoire = repertoireOf(tools, suite);
  function* cases(): Generator<Case> {
    yield* suite.cases;
    yield* generateCases(repertoire, { count: suite.generate, seed: suite.seed, wordings: suite.wordings });
  }
  return { cases: cases(), coverage: repertoire.coverage };
}
