import { callFails, callRefused, callSucceeds } from "./after-the-call.js";
import { chain } from "./chain.js";
import { findThenAct } from "./find-then-act.js";
import { nextPage } from "./next-page.js";
import { noMatch } from "./no-match.js";
import { rewrite } from "./rewrite.js";
import type { TaskStrategy } from "./strategy.js";
import { twoMatches } from "./two-matches.js";

/** docs/tasks.md has a row for each. */
export const taskStrategies: TaskStrategy[] = [
  findThenAct,
  noMatch,
  chain,
  nextPage,
  rewrite,
  twoMatches,
  callRefused,
  callFails,
  callSucceeds,
];
