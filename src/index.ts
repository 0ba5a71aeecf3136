// Whatever is exported here stays for good.
export { createGuard, type Guard, type GuardResult } from "./core/judge/create-guard.js";
export type { Summary } from "./core/domain/results/summary.js";
export { runSuite, type RunOptions } from "./jobs/run/run-suite.js";
