import { InputError } from "../../core/base/input-error.js";
import type { RequestTemplate, Shard } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import { judgedAt } from "../../core/metrics/known.js";
import { storedWorldOf } from "../../core/world/description.js";
import { offerCalls, tryGuard } from "../../io/guard/check.js";
import type { NewRun, Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { templatesOf, withConnection, type Host } from "./connect.js";
import { planCases, type Planned } from "./plan.js";
import { rehearsed } from "./rehearse.js";
import { runToResume } from "./resume.js";
import { sendRun, type Observer } from "./send.js";
import { findSnapshot } from "./snapshots.js";
import { testedModels } from "./tested-models.js";

export interface JobOptions {
  resume?: boolean;
  /** The ID of a run to go on with. */
  resumeRun?: string;
  shard?: Shard;
  /** A run's ID or a baseline file. `false` passes over the suite's. */
  baseline?: string | false;
}

export async function planJob(
  { suite, tools, baselineFile }: LoadedSuite,
  { baseline = baselineFile }: JobOptions,
  db: string,
): Promise<Planned> {
  if (!baseline && suite.generate === 0 && suite.cases.length === 0) {
    throw new InputError('There is no case to send: "generate" is 0, and none is written.');
  }
  return planCases(suite, tools, baseline ? await findSnapshot(baseline, db) : undefined);
}

async function resumed(
  { suite, baselineFile }: LoadedSuite,
  store: Store,
  { shard, resumeRun, baseline = baselineFile }: JobOptions,
  observer: Observer,
): Promise<StoredRun | undefined> {
  const baselineId = baseline ? (await findSnapshot(baseline, store.file)).runId : undefined;
  const found = runToResume(store, suite, { shard, baselineId, runId: resumeRun });
  if ("run" in found) {
    observer.onNote?.(`Going on with the run ${found.run.id}, which began at ${found.run.startedAt}.`);
    return found;
  }
  if (found.note) observer.onNote?.(found.note);
  return undefined;
}

function newRun(
  store: Store,
  suite: Suite,
  requests: RequestTemplate[],
  shard: Shard | undefined,
  planned: Planned,
): StoredRun {
  const { coverage, baseline, untested, clauses, rehearsal, cases } = planned;
  const world = storedWorldOf(planned.world, suite);
  const fresh: NewRun = {
    kind: "run",
    suite,
    shard,
    requests,
    coverage,
    world,
    baseline,
    state: { givenUp: {}, untested, clauses, rehearsal },
  };
  // It is locked before any other process can see it, so that none resumes it while it is being sent.
  return store.create(fresh, cases, ({ run }) => store.lock(run.id));
}

/** The main job: makes the cases, or finds the run to go on with, and sends them. */
export async function runJob(
  loaded: LoadedSuite,
  store: Store,
  options: JobOptions,
  host: Host & Observer,
): Promise<StoredRun> {
  const { suite, tools, folder } = loaded;
  const earlier = options.resume || options.resumeRun ? await resumed(loaded, store, options, host) : undefined;
  const start = earlier ?? (await planJob(loaded, options, store.file));
  const guard = suite.guard && (await tryGuard(suite.guard, folder, suite, tools));
  const stored = await withConnection(suite, host, async (connection) => {
    const requests = earlier?.run.requests ?? templatesOf(suite, tools);
    const models = await testedModels(connection, suite, requests, tools, earlier && judgedAt(earlier.run));
    const own =
      "run" in start ? start : newRun(store, suite, requests, options.shard, await rehearsed(start, connection, host));
    if (earlier) own.reopen();
    if (own.run.state.rejudged) own.run.state.rejudged.wasResumed = true;
    await sendRun(own, models, connection, host);
    return own;
  });
  if (suite.guard && guard)
    stored.run.state.guard = { ...guard, error: (await offerCalls(suite.guard, folder, stored)) ?? guard.error };
  return stored;
}
