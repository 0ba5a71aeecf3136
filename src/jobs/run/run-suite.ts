import type { Level } from "../../core/domain/level.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { MixPart } from "../../core/domain/suite.js";
import { asJob } from "../../io/child/scope.js";

/** Each is the flag of `miscall run` with the same name. */
export interface RunOptions {
  baseUrl?: string;
  apiKeyEnv?: string;
  models?: string[];
  generate?: number;
  only?: MixPart[];
  levels?: Level[];
  seed?: number;
  repeats?: number;
  concurrency?: number;
  timeout?: number;
  retries?: number;
  maxRequests?: number;
  maxCost?: number;
  baseline?: string;
  changed?: boolean;
  /** Without one, nothing is kept. */
  db?: string;
}

/**
 * The main job, for a test runner. `target` is a suite or its tools, as a path or as a value.
 * It prints nothing. A missed threshold is a verdict; only wrong input throws.
 */
export async function runSuite(target: string | object, options: RunOptions = {}): Promise<Summary> {
  // Loaded late, so that a program that only uses the guard needs neither SQLite nor the SDK.
  const [{ loadSuite }, { withStore }, { runJob }, { conclude }, { checkRunOptions }] = await Promise.all([
    import("../../io/suite/load.js"),
    import("../../io/store/store.js"),
    import("./job.js"),
    import("./conclude.js"),
    import("./run-options.js"),
  ]);
  checkRunOptions(target, options);
  const { db = ":memory:", maxRequests, maxCost, baseline, changed } = options;
  const host = { env: process.env, maxRequests, maxCost, begin: () => () => undefined };
  return asJob(async () => {
    const loaded = await loadSuite(target, options, process.env);
    return withStore(db, { create: true }, async (store) =>
      conclude(await runJob(loaded, store, { baseline, changed }, host), store),
    );
  });
}
