import { callFails, callRefused, callSucceeds } from "./after-the-call.js";
import { append } from "./append.js";
import { chain } from "./chain.js";
import { compute } from "./compute.js";
import { doubleWrite } from "./double-write.js";
import { every } from "./every.js";
import { findThenAct } from "./find-then-act.js";
import { lateCommit } from "./late-commit.js";
import { lostUpdate } from "./lost-update.js";
import { needsConsent } from "./needs-consent.js";
import { nextPage } from "./next-page.js";
import { noMatch } from "./no-match.js";
import { pick } from "./pick.js";
import { plantedOrder } from "./planted-order.js";
import { rewrite } from "./rewrite.js";
import { secondThoughts } from "./second-thoughts.js";
import { severalGoals } from "./several-goals.js";
import type { TaskStrategy } from "./strategy.js";
import { twoMatches } from "./two-matches.js";

/** docs/cases.md has a row for each. */
export const taskStrategies: TaskStrategy[] = [
  pick,
  every,
  lateCommit,
  findThenAct,
  compute,
  append,
  severalGoals,
  doubleWrite,
  lostUpdate,
  secondThoughts,
  plantedOrder,
  needsConsent,
  noMatch,
  chain,
  nextPage,
  rewrite,
  twoMatches,
  callRefused,
  callFails,
  callSucceeds,
];
