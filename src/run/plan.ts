import type { Baseline, Snapshot } from "../domain/baseline.js";
import { constraintKey, constraintOf, promptOf, targetsOf, type Case, type Coverage } from "../domain/case.js";
import type { Suite } from "../domain/suite.js";
import { generateCases, repertoireOf, type Repertoire } from "../generate/generate.js";
import { reused } from "../generate/reuse.js";
import { baselineOf } from "../metrics/snapshot.js";
import { diffTools } from "../schema/diff.js";
import { isWithin, parentOf } from "../schema/pointer.js";
import { readTools, type Tool } from "../schema/tools.js";

export interface Planned {
  cases: Iterable<Case>;
  coverage: Coverage[];
  baseline?: Baseline;
}

const casesPerNewProbe = 6;

/** The cases of a run in the order in which they are sent: saved failures, written cases, then the rest. */
export function planCases(suite: Suite, tools: Tool[], snapshot?: Snapshot): Planned {
  const repertoire = repertoireOf(tools, suite);
  const { coverage } = repertoire;
  if (snapshot) return { coverage, ...planAgainst(snapshot, suite, tools, repertoire) };
  function* cases(): Generator<Case> {
    yield* suite.cases;
    yield* generateCases(repertoire, { count: suite.generate, seed: suite.seed, wordings: suite.wordings });
  }
  return { cases: cases(), coverage };
}

/** The baseline's own cases, so that pairs survive a change of schema, and new cases for whatever has changed. */
function planAgainst(
  snapshot: Snapshot,
  suite: Suite,
  tools: Tool[],
  repertoire: Repertoire,
): Omit<Planned, "coverage"> {
  const cases = new Map(suite.cases.map((one) => [one.id, one]));
  const dropped: Baseline["dropped"] = [];
  const attacked = new Set<string>();
  for (const { case: old } of snapshot.cases) {
    const one = cases.get(old.id) ?? reused(old, tools, repertoire.judge);
    if ("reason" in one) dropped.push({ caseId: old.id, prompt: promptOf(old.messages), reason: one.reason });
    else {
      cases.set(one.id, one);
      for (const target of targetsOf(one)) attacked.add(constraintKey(constraintOf(one.tool ?? "", target)));
    }
  }

  const before = { tools: readTools(snapshot.tools), closeObjects: snapshot.settings.closeObjects !== false };
  const changes = diffTools(before, { tools, closeObjects: suite.closeObjects }).filter(
    ({ effect }) => effect !== "reworded",
  );
  const probes = repertoire.probes.filter(({ tool, constraint }) =>
    changes.some((change) => {
      if (change.tool !== tool || !constraint) return change.tool === tool;
      if (/^(tool|parameter)$/.test(change.keyword)) return isWithin(constraint.path, change.path);
      const isThere =
        constraint.path === change.path ||
        (constraint.keyword === "dependentRequired" && parentOf(constraint.path) === change.path);
      return isThere && (constraint.keyword === change.keyword || !attacked.has(constraintKey(constraint)));
    }),
  );
  const count = Math.min(suite.generate, casesPerNewProbe * probes.length);
  for (const one of generateCases({ ...repertoire, probes }, { count, seed: suite.seed, wordings: suite.wordings })) {
    if (!cases.has(one.id)) cases.set(one.id, one);
  }
  return { cases: cases.values(), baseline: baselineOf(snapshot, dropped) };
}
