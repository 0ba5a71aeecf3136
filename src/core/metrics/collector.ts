import type { Case } from "../domain/case.js";
import type { Trial } from "../domain/trial.js";

/** Is given each case of a run in turn, with its trials, and keeps only what its result needs. */
export interface Collector<Result> {
  add(testCase: Case, trials: Trial[]): void;
  result(): Result;
}
