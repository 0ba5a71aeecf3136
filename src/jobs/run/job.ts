import { InputError } from "../../core/base/input-error.js";
import type { Shard } from "../../core/domain/run.js";
import { offerCalls, tryGuard } from "../../io/guard/check.js";
import type { Store } from "../../io/store/store.js";
import type { StoredRun } from "../../io/store/stored-run.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { templatesOf, withConnection, type Host } from "./connect.js";
import { planCases, type Planned } from "./plan.js";
import { runToResume } from "./resume.js";
import { sendRun, type Observer } from "./send.js";
import { findSnapshot } from "./snapshots.js";

export interface JobOptions {
  resume?: boolean;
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
  { shard, baseline = baselineFile }: JobOptions,
): Promise<StoredRun | undefined> {
  return runToResume(store, suite, shard, baseline ? (await findSnapshot(baseline, store.file)).runId : undefined);
}

/** The main job: makes the cases, or finds the run to go on with, and sends them. */
export async function runJob(
  loaded: LoadedSuite,
  store: Store,
  options: JobOptions,
  host: Host & Observer,
): Promise<StoredRun> {
  const { suite, tools, folder } = loaded;
  const start =
    (options.resume && (await resumed(loaded, store, options))) || (await planJob(loaded, options, store.file));
  const guard = suite.guard && (await tryGuard(suite.guard, folder, suite, tools));
  const stored = await withConnection(suite, host, async (connection) => {
    const fresh = { kind: "run", suite, shard: options.shard, requests: templatesOf(suite, tools) } as const;
    const own =
      "run" in start
        ? start
        : store.create({ ...fresh, coverage: start.coverage, baseline: start.baseline }, start.cases);
    await sendRun(own, tools, connection, host);
    return own;
  });
  if (suite.guard && guard)
    stored.run.state.guard = { ...guard, error: (await offerCalls(suite.guard, folder, stored)) ?? guard.error };
  return stored;
}
