import { suiteChanges } from "../domain/suite.js";
import { InputError } from "../schema/input-error.js";
import type { Store } from "../store/store.js";
import type { StoredRun } from "../store/stored-run.js";

interface Part {
  file: string;
  stored: StoredRun;
}

/** A file may keep the shards of earlier nights. Those that count are its newest, back to the first that repeats. */
function partsOf(store: Store): Part[] {
  const runs = store.list().filter(({ kind }) => kind === "run");
  const fromNewest = runs.slice(
    Math.max(
      0,
      runs.findIndex(({ shard }) => shard),
    ),
  );
  const parts: Part[] = [];
  for (const { id, shard, name } of fromNewest) {
    const isRepeat = parts.some(({ stored }) => stored.run.shard?.index === shard?.index);
    if (!shard || isRepeat || name !== fromNewest[0]?.name) break;
    parts.push({ file: store.file, stored: store.open(id) });
  }
  if (parts.length === 0) throw new InputError(`${store.file} holds no shard. A shard is a run with --shard I/N.`);
  return parts;
}

function checkWhole(parts: Part[], first: Part): void {
  const { suite, shard, baseline } = first.stored.run;
  for (const { file, stored } of parts) {
    const changes = suiteChanges(suite, stored.run.suite, { withHosts: false });
    if (stored.run.shard?.count !== shard?.count) changes.push("the number of shards");
    if (JSON.stringify(stored.run.baseline) !== JSON.stringify(baseline)) changes.push("the baseline");
    if (changes.length)
      throw new InputError(
        `${file} and ${first.file} are not shards of one run. They differ in: ${changes.join(", ")}.`,
      );
  }
  const problems = Array.from({ length: shard?.count ?? 0 }, (_, index) => {
    const files = parts.filter(({ stored }) => stored.run.shard?.index === index + 1).map(({ file }) => file);
    const name = `Shard ${index + 1}/${shard?.count}`;
    return files.length === 1
      ? []
      : [files.length ? `${name} is there twice, in ${files.join(" and ")}.` : `${name} is missing.`];
  }).flat();
  if (problems.length) throw new InputError(`${problems.join(" ")} Nothing was merged.`);
}

/** Joins the shards of one run into a new, whole run. */
export function mergeShards(sources: Store[], into: Store): StoredRun {
  const parts = sources.flatMap(partsOf);
  const [first] = parts;
  if (!first) throw new InputError("Name the databases of the shards.");
  checkWhole(parts, first);
  const runs = parts.map(({ stored }) => stored.run);
  const { suite, requests, coverage, baseline, state } = first.stored.run;
  const merged = {
    kind: "run" as const,
    suite,
    requests,
    coverage,
    baseline,
    startedAt: runs.map((run) => run.startedAt).sort()[0],
    state: {
      guard: (runs.find((run) => !run.state.guard || run.state.guard.error)?.state ?? state).guard,
      givenUp: Object.fromEntries(runs.flatMap((run) => Object.entries(run.state.givenUp))),
      stopped: runs.find((run) => run.state.stopped)?.state.stopped,
    },
  };
  return into.create(merged, [], (whole) => {
    const ids: string[] = [];
    for (const part of parts) {
      for (const { position, case: one, trials } of part.stored.fullCases()) {
        if (part === first) ids[whole.addCase(one)] = one.id;
        if (ids[position] !== one.id)
          throw new InputError(
            `${part.file} and ${first.file} have different cases. Run every shard with one version of miscall.`,
          );
        trials.forEach(whole.save);
      }
    }
  });
}
