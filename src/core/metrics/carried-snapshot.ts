import { canonical, type Json } from "../base/json.js";
import type { Score, Snapshot } from "../domain/baseline.js";
import { isWritten, type Case } from "../domain/case.js";
import { placeToday, type Rename } from "../domain/rename.js";
import type { Suite } from "../domain/suite.js";
import { carried } from "../generate/carry.js";

function scoreToday(score: Score, renames: Rename[]): Score {
  return score.map((trial) =>
    trial.failures ? { ...trial, failures: trial.failures.map((failure) => placeToday(renames, failure)) } : trial,
  );
}

/** All that a written case's ID is made from. */
const identityOf = ({ messages, results, expect, script, rows }: Case): string =>
  canonical([messages, results ?? null, expect?.without ?? null, script?.lines ?? null, rows ?? null] as Json);

/**
 * A baseline's cases and failures under today's names. A written case whose scripted calls or results have followed a
 * rename has a new ID in the suite, and its old self takes that.
 */
export function carriedSnapshot(snapshot: Snapshot, renames: Rename[], { cases, wordings }: Suite): Snapshot {
  if (renames.length === 0) return snapshot;
  const oldIds = new Set(snapshot.cases.map(({ case: old }) => old.id));
  const newIds = new Map(
    cases.filter((own) => isWritten(own) && !oldIds.has(own.id)).map((own) => [identityOf(own), own.id]),
  );
  return {
    ...snapshot,
    cases: snapshot.cases.map(({ case: old, scores }) => {
      const testCase = carried(old, renames, wordings);
      const id = (isWritten(old) && newIds.get(identityOf(testCase))) || old.id;
      return { case: { ...testCase, id }, scores: scores.map((score) => scoreToday(score, renames)) };
    }),
  };
}
