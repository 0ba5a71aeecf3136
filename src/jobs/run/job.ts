import { InputError } from "../../core/base/input-error.js";
import { isPartial, type RequestTemplate, type Shard } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import { judgedAt } from "../../core/metrics/known.js";
import { storedWorldOf } from "../../core/world/description.js";
import { offerCalls, tryGuard } from "../../io/guard/check.js";
import type { NewRun, Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { templatesOf, withConnection, type Connection, type Host } from "./connect.js";
import { planCases, type Planned } from "./plan.js";
import { withReference, type Reference, type ReferenceOptions } from "./reference.js";
import { rehearsed } from "./rehearse.js";
import { runToResume } from "./resume.js";
import { sendRun, type Observer } from "./send.js";
import { testedModels } from "./tested-models.js";

export interface JobOptions extends ReferenceOptions {
  resume?: boolean;
  /** The ID of a run to go on with. */
  resumeRun?: string;
  shard?: Shard;
}

function planOf({ suite, tools }: LoadedSuite, reference: Reference | undefined): Planned {
  if (!reference && suite.generate === 0 && suite.cases.length === 0) {
    throw new InputError('There is no case to send: "generate" is 0, and none is written.');
  }
  return planCases(suite, tools, reference);
}

export async function planJob(given: LoadedSuite, options: JobOptions, db: string): Promise<Planned> {
  const { loaded, reference } = await withReference(given, options, db);
  return planOf(loaded, reference);
}

function resumed(
  suite: Suite,
  reference: Reference | undefined,
  store: Store,
  { shard, resumeRun, changed }: JobOptions,
  observer: Observer,
): StoredRun | undefined {
  const found = runToResume(store, suite, { shard, changed, baselineId: reference?.snapshot.runId, runId: resumeRun });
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
  given: LoadedSuite,
  store: Store,
  options: JobOptions,
  host: Host & Observer,
): Promise<StoredRun> {
  const { loaded, reference } = await withReference(given, options, store.file);
  const { suite, tools, folder } = loaded;
  const earlier = options.resume || options.resumeRun ? resumed(suite, reference, store, options, host) : undefined;
  const start = earlier ?? planOf(loaded, reference);
  const guard = suite.guard && (await tryGuard(suite.guard, folder, suite, tools));
  const requests = earlier?.run.requests ?? templatesOf(suite, tools);
  async function send(connection: Connection): Promise<StoredRun> {
    const models = await testedModels(connection, suite, requests, tools, earlier && judgedAt(earlier.run));
    const own =
      "run" in start ? start : newRun(store, suite, requests, options.shard, await rehearsed(start, connection, host));
    if (earlier) own.reopen();
    if (own.run.state.rejudged) own.run.state.rejudged.wasResumed = true;
    await sendRun(own, models, connection, host);
    return own;
  }
  // Where nothing has changed, the run needs no key and starts no model.
  const isIdle = !("run" in start) && isPartial(start) && Array.isArray(start.cases) && start.cases.length === 0;
  const stored = isIdle
    ? newRun(store, suite, requests, options.shard, start)
    : await withConnection(suite, host, send);
  if (suite.guard && guard)
    stored.run.state.guard = { ...guard, error: (await offerCalls(suite.guard, folder, stored)) ?? guard.error };
  return stored;
}
