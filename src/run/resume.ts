import type { Shard } from "../domain/run.js";
import { suiteChanges, type Suite } from "../domain/suite.js";
import { InputError } from "../schema/input-error.js";
import type { Store } from "../store/store.js";
import type { StoredRun } from "../store/stored-run.js";

/** The latest run of this suite and shard. There is none to go on with where the first try died before it began. */
export function runToResume(store: Store, suite: Suite, shard: Shard | undefined): StoredRun | undefined {
  const runs = store.list().filter((run) => run.kind === "run");
  const own = runs.filter((run) => run.name === suite.name);
  const latest = own.find((run) => run.shard?.index === shard?.index && run.shard?.count === shard?.count);
  if (!latest) {
    if (runs.length === 0 || (shard && own.some((run) => run.shard?.count === shard.count))) return undefined;
    throw new InputError(
      `${store.file} holds no run of the suite "${suite.name}"${own.length ? " with this --shard" : ""} to resume.`,
    );
  }
  const stored = store.open(latest.id);
  const changes = suiteChanges(stored.run.suite, suite, { withHosts: true });
  if (changes.length) {
    throw new InputError(
      `The run ${latest.id} cannot be resumed, because the suite has changed in: ${changes.join(", ")}. Change it back, or leave out --resume.`,
    );
  }
  return stored;
}
