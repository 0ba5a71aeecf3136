import { InputError } from "../../core/base/input-error.js";
import type { Shard } from "../../core/domain/run.js";
import { suiteChanges, type Suite } from "../../core/domain/suite.js";
import type { Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";

/** The latest run of this suite and shard. There is none to go on with where the first try died before it began. */
export function runToResume(
  store: Store,
  suite: Suite,
  shard: Shard | undefined,
  baselineId: string | undefined,
): StoredRun | undefined {
  const runs = store.list().filter((run) => run.kind === "run");
  const own = runs.filter((run) => run.name === suite.name);
  const [latest, ...earlier] = own.filter(
    (run) => run.shard?.index === shard?.index && run.shard?.count === shard?.count,
  );
  if (!latest) {
    if (runs.length === 0 || (shard && own.some((run) => run.shard?.count === shard.count))) return undefined;
    throw new InputError(
      `${store.file} holds no run of the suite "${suite.name}"${own.length ? " with this --shard" : ""} to resume.`,
    );
  }
  const changesIn = ({ run }: StoredRun): string[] => [
    ...suiteChanges(run.suite, suite, { withHosts: true }),
    // `--baseline latest` now names the run itself.
    ...(baselineId && run.baseline?.runId !== baselineId && !(run.baseline && run.id === baselineId)
      ? ["baseline"]
      : []),
  ];
  const stored = store.open(latest.id);
  const changes = changesIn(stored);
  if (changes.length === 0) return stored;
  // A suite of the same name, with other models say, may have run since. A finished run would be old news.
  for (const { id, digest } of earlier) {
    const other = store.open(id);
    if ((!digest || other.run.state.stopped) && changesIn(other).length === 0) return other;
  }
  throw new InputError(
    `The run ${latest.id} cannot be resumed, because the suite has changed in: ${changes.join(", ")}. Change it back, or leave out --resume.`,
  );
}
