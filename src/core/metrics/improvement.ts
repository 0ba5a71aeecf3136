import { isControl, type Case } from "../domain/case.js";
import type { FixVerdict, Improvement, Shift } from "../domain/results/fix.js";
import { hasSlip, isJudged, type Trial } from "../domain/trial.js";
import { calledIntended, isClean } from "../judge/right-end.js";
import { addPair, alpha, noPairs, signTest } from "../stats/paired-test.js";

/** For each case, a trial or none from each model. */
export type TrialsByCase = Map<Case, (Trial | undefined)[]>;

const replied = (trial: Trial | undefined): trial is Trial => trial !== undefined && trial.outcome !== "error";

/** Pairs two versions on the cases that both were sent. With several models, a case is still one unit. */
export function improvementOf(before: TrialsByCase, after: TrialsByCase, entries: number[]): Improvement {
  function shiftOf(
    isFault: (trial: Trial, testCase: Case) => boolean,
    applies: (testCase: Case) => boolean = () => true,
  ): Shift {
    const shift = { ...noPairs(), before: 0, after: 0, of: 0 };
    for (const [testCase, trials] of after) {
      const both = entries.flatMap((entry) => {
        const [a, b] = [before.get(testCase)?.[entry], trials[entry]];
        return replied(a) && replied(b) && applies(testCase) ? [{ a, b }] : [];
      });
      const [was, is] = [
        both.filter(({ a }) => isFault(a, testCase)).length,
        both.filter(({ b }) => isFault(b, testCase)).length,
      ];
      Object.assign(shift, { before: shift.before + was, after: shift.after + is, of: shift.of + both.length });
      addPair(shift, both.length ? is - was : undefined);
    }
    return shift;
  }
  const errors = [...after].flatMap(([testCase, trials]) =>
    entries.filter((entry) => replied(before.get(testCase)?.[entry]) && trials[entry]?.outcome === "error"),
  );
  return {
    errors: errors.length,
    failures: shiftOf((trial, testCase) => !isJudged(trial.outcome) || !isClean(trial, testCase)),
    invalid: shiftOf(({ outcome }) => outcome === "invalid"),
    slips: shiftOf(hasSlip),
    missedControls: shiftOf((trial, testCase) => !calledIntended(trial, testCase), isControl),
  };
}

/** Whether the model has begun to refuse what it should do. That ends most failures, and is no cure. */
export function costsControls({ missedControls: { before, after, of } }: Improvement): boolean {
  return after - before > Math.max(1, of / 10);
}

const rose = ({ worse, better }: Shift): boolean => signTest(worse, better) <= alpha / 2;

/** What a fall in failures was paid for with. */
function priceOf(improvement: Improvement): string | undefined {
  const { failures, slips, missedControls, errors } = improvement;
  if (rose(missedControls) || costsControls(improvement)) return "fewer calls on controls";
  if (rose(failures)) return "more failures";
  if (rose(slips)) return "more slips";
  return errors > 0.05 * (errors + failures.of) ? "requests that now end in an error" : undefined;
}

/** A two-sided exact sign test on the failures of all models. No gain makes up for harm to any one of them. */
export function fixVerdictOf(
  overall: Improvement,
  models: { model: string; heldOut: Improvement }[],
): { verdict: FixVerdict; p: number; paidWith: string[] } {
  const { better, worse } = overall.failures;
  const p = Math.min(1, 2 * signTest(Math.max(better, worse), Math.min(better, worse)));
  const watched = models.length > 1 ? [...models, { model: "all models", heldOut: overall }] : models;
  const prices = watched.flatMap(({ model, heldOut }) => {
    const price = priceOf(heldOut);
    return price ? [`${price}, on ${model}`] : [];
  });
  const fell = better > worse && p <= alpha;
  const paidWith = fell ? prices : [];
  if (rose(overall.failures) || rose(overall.missedControls)) return { verdict: "worse", p, paidWith };
  return { verdict: fell && prices.length === 0 ? "better" : "no-evidence", p, paidWith };
}
