import type { Case } from "../core/domain/case.js";
import type { Flip } from "../core/domain/results/comparison.js";
import type { Summary } from "../core/domain/results/summary.js";
import type { Run } from "../core/domain/run.js";
import type { CaseTrials, FullTrial } from "../core/domain/trial.js";
import type { Commands } from "./command.js";
import type { Screen } from "./terminal.js";

/** Gives the baseline's side of a flipped case, where its run has that. */
export type BaselineTrials = (flip: Flip) => { case: Case; trial: FullTrial } | undefined;

export interface Report {
  run: Run;
  summary: Summary;
  cases(): Iterable<CaseTrials<FullTrial>>;
  /** There are none where the database lacks the baseline's run. */
  baselineTrials?: BaselineTrials;
  commands: Commands;
  screen: Screen;
  verbose: boolean;
}
