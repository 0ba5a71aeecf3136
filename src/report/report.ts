import type { Summary } from "../core/domain/results/summary.js";
import type { Run } from "../core/domain/run.js";
import type { CaseTrials, FullTrial } from "../core/domain/trial.js";
import type { Commands } from "./command.js";
import type { Screen } from "./terminal.js";

export interface Report {
  run: Run;
  summary: Summary;
  cases(): Iterable<CaseTrials<FullTrial>>;
  commands: Commands;
  screen: Screen;
  verbose: boolean;
}
