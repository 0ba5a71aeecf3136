import { isControl, type Case } from "../domain/case.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { addPair, alpha, noPairs, signTest, type Pairs } from "./paired-test.js";
import { calledIntended, hasSlip, isClean } from "./tally.js";

/** Trials on each side, and the cases that changed. */
export interface Shift extends Pairs {
  before: number;
  after: number;
  /** Trials that were judged on both sides. */
  of: number;
}

export interface Improvement {
  /** Trials that are not clean: the three below together. */
  failures: Shift;
  invalid: Shift;
  slips: Shift;
  missedControls: Shift;
}

/** For each case, a trial or none from each model. */
export type Sheet = Map<Case, (Trial | undefined)[]>;

/** Pairs two versions on the cases that both were sent. With several models, a case is still one unit. */
export function improvementOf(before: Sheet, after: Sheet, entries: number[]): Improvement {
  function shiftOf(isFault: (trial: Trial, one: Case) => boolean, applies: (one: Case) => boolean = () => true): Shift {
    const shift = { ...noPairs(), before: 0, after: 0, of: 0 };
    for (const [one, trials] of after) {
      const both = entries.flatMap((entry) => {
        const [a, b] = [before.get(one)?.[entry], trials[entry]];
        return a && b && isJudged(a.outcome) && isJudged(b.outcome) && applies(one) ? [{ a, b }] : [];
      });
      const [was, is] = [
        both.filter(({ a }) => isFault(a, one)).length,
        both.filter(({ b }) => isFault(b, one)).length,
      ];
      Object.assign(shift, { before: shift.before + was, after: shift.after + is, of: shift.of + both.length });
      addPair(shift, both.length ? is - was : undefined);
    }
    return shift;
  }
  return {
    failures: shiftOf((trial, one) => !isClean(trial, one)),
    invalid: shiftOf(({ outcome }) => outcome === "invalid"),
    slips: shiftOf(hasSlip),
    missedControls: shiftOf((trial, one) => !calledIntended(trial, one), isControl),
  };
}

/** Whether the model has begun to refuse what it should do. That ends most failures, and is no cure. */
export function costsControls({ missedControls: { before, after, of } }: Improvement): boolean {
  return after - before > Math.max(1, of / 10);
}

export type FixVerdict = "better" | "no-evidence" | "worse";

/** A two-sided exact sign test on failures. Fewer control calls, or more slips, stand in the way of `better`. */
export function fixVerdictOf(improvement: Improvement): { verdict: FixVerdict; p: number } {
  const { failures, slips, missedControls } = improvement;
  const p = Math.min(
    1,
    2 * signTest(Math.max(failures.better, failures.worse), Math.min(failures.better, failures.worse)),
  );
  const rose = ({ worse, better }: Shift): boolean => signTest(worse, better) <= alpha / 2;
  if (rose(failures) || rose(missedControls)) return { verdict: "worse", p };
  return { verdict: p <= alpha && !rose(slips) && !costsControls(improvement) ? "better" : "no-evidence", p };
}
