import { InputError } from "../../core/base/input-error.js";
import type { Snapshot } from "../../core/domain/baseline.js";
import type { Rename } from "../../core/domain/rename.js";
import { carried } from "../../core/generate/carry.js";
import { withFieldsCarried } from "../../core/generate/carry-fields.js";
import { carriedSnapshot } from "../../core/metrics/carried-snapshot.js";
import { likeCases, toolSetOf, type LikeCases } from "../../core/metrics/like-cases.js";
import { worldOf } from "../../core/world/describe.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { savedCases } from "../../io/suite/saved-cases.js";

export interface ReferenceOptions {
  /** A run's ID or a baseline file. `false` passes over the suite's. */
  baseline?: string | false;
  /** Send only the cases of the tools that differ from the baseline. */
  changed?: boolean;
}

/** The baseline that a run is planned against. */
export interface Reference {
  /** Its cases and failures have today's names. */
  snapshot: Snapshot;
  like: LikeCases;
  isChangedOnly: boolean;
}

/** Only a baseline shows that a name in a saved failure was replaced, and is not gone. */
async function withSavedCarried(loaded: LoadedSuite, renames: Rename[]): Promise<LoadedSuite> {
  if (renames.length === 0) return loaded;
  const { suite, tools, failuresFile } = loaded;
  const world = worldOf(tools, suite);
  const { cases, stale } = await savedCases(
    failuresFile,
    () => world,
    suite.closeObjects,
    (testCase) => withFieldsCarried(carried(testCase, renames, suite.wordings), renames, world),
  );
  const written = suite.cases.filter(({ saved }) => !saved);
  return { ...loaded, suite: { ...suite, cases: [...cases, ...written], staleSaved: stale } };
}

/** Finds the command's baseline, if it has one, and carries all that was stored across the renames since. */
export async function withReference(
  loaded: LoadedSuite,
  { baseline = loaded.baselineFile, changed = false }: ReferenceOptions,
  db: string,
): Promise<{ loaded: LoadedSuite; reference?: Reference }> {
  if (!baseline && changed)
    throw new InputError(
      '--changed needs a baseline, to tell what has changed. Add --baseline RUN or FILE, or name a "baseline" in the suite.',
    );
  if (!baseline) return { loaded };
  const { suite, tools } = loaded;
  // Loaded late, so that `cases` needs no SQLite without a baseline.
  const stored = await (await import("./snapshots.js")).findSnapshot(baseline, db);
  const like = likeCases(toolSetOf(stored), { tools, closeObjects: suite.closeObjects });
  return {
    loaded: await withSavedCarried(loaded, like.renames),
    reference: { snapshot: carriedSnapshot(stored, like.renames, suite), like, isChangedOnly: changed },
  };
}
