import { groupBy } from "../../core/base/group-by.js";
import { InputError } from "../../core/base/input-error.js";
import { counted } from "../../core/base/text.js";
import { suiteChanges } from "../../core/domain/suite.js";
import type { Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";

interface Part {
  file: string;
  stored: StoredRun;
  /** When the run of this shard before it began, if the file has one. */
  previous?: string;
}

/** A file may keep the shards of earlier nights, so the newest of each counts. They must all be of one night. */
function partsOf(store: Store): Part[] {
  const runs = store.list().filter(({ kind }) => kind === "run");
  const newest = runs.find(({ shard }) => shard);
  if (!newest) throw new InputError(`${store.file} holds no shard. A shard is a run with --shard I/N.`);
  const earlier = runs.slice(runs.indexOf(newest));
  const end = earlier.findIndex(({ name, shard }) => name !== newest.name || shard?.count !== newest.shard?.count);
  const byIndex = groupBy(end < 0 ? earlier : earlier.slice(0, end), ({ shard }) => `${shard?.index}`);
  if (new Set(byIndex.map((own) => own.length)).size > 1) {
    const counts = byIndex.map((own) => `${counted(own.length, "run")} of shard ${own[0].shard?.index}`);
    throw new InputError(
      `${store.file} holds ${counts.join(" and ")}, so one is doubled or missing. Give each shard a database of its own.`,
    );
  }
  return byIndex.map(([latest, previous]) => ({
    file: store.file,
    stored: store.open(latest?.id),
    previous: previous?.startedAt,
  }));
}

function checkWhole(parts: Part[], first: Part): void {
  const { suite, shard, baseline, release, state } = first.stored.run;
  for (const { file, stored } of parts) {
    const changes = suiteChanges(suite, stored.run.suite, { withHosts: false });
    if (stored.run.shard?.count !== shard?.count) changes.push("the number of shards");
    const isJudgedAlike =
      stored.run.release === release && stored.run.state.firstRepliesOnly === state.firstRepliesOnly;
    if (!isJudgedAlike) changes.push("the release of miscall");
    if (!stored.run.baseline?.changed !== !baseline?.changed) changes.push("--changed");
    else if (JSON.stringify(stored.run.baseline) !== JSON.stringify(baseline)) changes.push("the baseline");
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

/** A shard that began nearer to another's earlier run than to its latest belongs with that earlier one. */
function checkOneNight(parts: Part[]): void {
  for (const { file, stored, previous } of parts) {
    if (!previous) continue;
    const midway = (Date.parse(previous) + Date.parse(stored.run.startedAt)) / 2;
    const old = parts.find((part) => Date.parse(part.stored.run.startedAt) < midway && part.file !== file);
    if (old)
      throw new InputError(
        `${file} holds a newer run than ${old.file} has a shard for, so one is doubled or missing. To finish a shard, use --resume.`,
      );
  }
}

/** Joins the shards of one run into a new, whole run. */
export function mergeShards(sources: Store[], into: Store): StoredRun {
  const parts = sources.flatMap(partsOf);
  const [first] = parts;
  if (!first) throw new InputError("Name the databases of the shards.");
  checkWhole(parts, first);
  checkOneNight(parts);
  const runs = parts.map(({ stored }) => stored.run);
  const { suite, requests, coverage, world, baseline, state, release } = first.stored.run;
  const merged = {
    kind: "run" as const,
    suite,
    requests,
    coverage,
    world,
    baseline,
    release,
    startedAt: runs.map((run) => run.startedAt).sort()[0],
    state: {
      untested: state.untested,
      clauses: state.clauses,
      rehearsal: state.rehearsal,
      firstRepliesOnly: state.firstRepliesOnly,
      guard: (runs.find((run) => !run.state.guard || run.state.guard.error)?.state ?? state).guard,
      givenUp: Object.fromEntries(runs.flatMap((run) => Object.entries(run.state.givenUp))),
      reportCache: [...new Set(runs.flatMap((run) => run.state.reportCache ?? []))],
      stopped: runs.find((run) => run.state.stopped)?.state.stopped,
    },
  };
  return into.create(merged, [], (whole) => {
    const ids: string[] = [];
    for (const part of parts) {
      for (const { position, case: testCase, trials } of part.stored.fullCases()) {
        if (part === first) ids[whole.addCase(testCase)] = testCase.id;
        if (ids[position] !== testCase.id)
          throw new InputError(
            `${part.file} and ${first.file} have different cases. Run every shard with one version of miscall.`,
          );
        trials.forEach(whole.save);
      }
    }
  });
}
