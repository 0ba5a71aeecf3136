import type { Shard } from "../domain/run.js";
import { InputError } from "../schema/input-error.js";
import type { Store } from "../store/store.js";
import type { StoredRun } from "../store/stored-run.js";
import type { LoadedSuite } from "../suite/load.js";
import { templatesOf, withConnection, type Host } from "./connect.js";
import { planCases } from "./plan.js";
import { runToResume } from "./resume.js";
import { sendRun, type Observer } from "./send.js";

export interface JobOptions {
  resume?: boolean;
  /** A run's ID, or a baseline file. */
  baseline?: string;
  shard?: Shard;
}

/** The main job: makes the cases, or finds the run to go on with, and sends them. */
export async function runJob(
  { suite, tools }: LoadedSuite,
  store: Store,
  options: JobOptions,
  host: Host & Observer,
): Promise<StoredRun> {
  if (suite.generate === 0 && suite.cases.length === 0)
    throw new InputError('There is no case to send: "generate" is 0, and none is written.');
  const resumed = options.resume ? runToResume(store, suite, options.shard) : undefined;
  return withConnection(suite, host, async (connection) => {
    const start = (): StoredRun => {
      const { cases, coverage } = planCases(suite, tools);
      return store.create(
        { kind: "run", suite, shard: options.shard, requests: templatesOf(suite, tools), coverage },
        cases,
      );
    };
    const stored = resumed ?? start();
    await sendRun(stored, tools, connection, host);
    return stored;
  });
}
