import { isControl, type Case } from "../domain/case.js";
import { isJudged, type Trial } from "../domain/trial.js";
import { addPair, alpha, noPairs, signTest, type Pairs } from "./paired-test.js";
import { calledIntended, hasSlip, isClean } from "./tally.js";

/** Trials on each side, and the cases that changed. */
export interface Shift extends Pairs {
  before: number;
  after: number;
  /** Trials that got a reply on both sides. */
  of: number;
}

export interface Improvement {
  /** The three below together, and replies that were empty, cut off or blocked. */
  failures: Shift;
  invalid: Shift;
  slips: Shift;
  missedControls: Shift;
  /** Trials that got a reply before, and an error after. They are no pairs. */
  errors: number;
}

/** For each case, a trial or none from each model. */
export type Sheet = Map<Case, (Trial | undefined)[]>;

const replied = (trial: Trial | undefined): trial is Trial => trial !== undefined && trial.outcome !== "error";

/** Pairs two versions on the cases that both were sent. With several models, a case is still one unit. */
export function improvementOf(before: Sheet, after: Sheet, entries: number[]): Improvement {
  function shiftOf(isFault: (trial: Trial, one: Case) => boolean, applies: (one: Case) => boolean = () => true): Shift {
    const shift = { ...noPairs(), before: 0, after: 0, of: 0 };
    for (const [one, trials] of after) {
      const both = entries.flatMap((entry) => {
        const [a, b] = [before.get(one)?.[entry], trials[entry]];
        return replied(a) && replied(b) && applies(one) ? [{ a, b }] : [];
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
  const errors = [...after].flatMap(([one, trials]) =>
    entries.filter((entry) => replied(before.get(one)?.[entry]) && trials[entry]?.outcome === "error"),
  );
  return {
    errors: errors.length,
    failures: shiftOf((trial, one) => !isJudged(trial.outcome) || !isClean(trial, one)),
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
