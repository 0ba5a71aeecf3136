// Whatever is exported here stays for good.
export { createGuard, type Guard, type GuardResult } from "./judge/guard.js";
export type { Summary } from "./metrics/summary.js";
export { runSuite, type RunOptions } from "./run/run-suite.js";
