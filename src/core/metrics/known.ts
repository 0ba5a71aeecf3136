import { itemAt } from "../base/item-at.js";
import { memoized } from "../base/memoized.js";
import { anyIndex, isWithin } from "../base/pointer.js";
import type { Case } from "../domain/case.js";
import type { Finding, Signature } from "../domain/finding.js";
import type { KnownSummary } from "../domain/results/findings.js";
import type { Run } from "../domain/run.js";
import type { Slip, TrialSlip } from "../domain/slip.js";
import type { KnownFailure } from "../domain/suite.js";
import { isShortfallKind, type ShortfallKind, type Trial } from "../domain/trial.js";
import type { Violation } from "../domain/violation.js";
import type { Collector } from "./collector.js";
import { allFailuresOf, distinctFindings, failureCollector } from "./failures.js";
import { findingOfShortfall, shortfallOf } from "./shortfalls.js";

/** Who made a failure. A trial is one. */
type Maker = Pick<Trial, "entry"> & Partial<Pick<Trial, "model" | "served">>;

/** As much of a case as an entry can name. */
export type CaseName = Pick<Case, "id" | "tool"> & Partial<Pick<Case, "strategy">>;

export interface KnownFailures {
  /** The entry of the suite's `known` that accepts a failure, if one does. */
  entryFor(failure: Signature, maker: Maker, caseId: string): KnownFailure | undefined;
  /** The same for what a trial of this case has left undone. */
  entryForShortfall(kind: ShortfallKind, maker: Maker, testCase: CaseName): KnownFailure | undefined;
  /** The trial as it would be without the failures that are accepted. */
  without<T extends Trial>(trial: T, testCase: Case): T;
}

type Dated = Pick<Run, "startedAt"> & Partial<Pick<Run, "state">>;

export function judgedAt({ startedAt, state }: Dated): string {
  return state?.rejudged?.at ?? startedAt;
}

/** By the day on which the run was judged, so that a run that goes on past midnight is judged alike. */
export function hasExpired({ until }: KnownFailure, run: Dated): boolean {
  return until !== undefined && judgedAt(run).slice(0, 10) > until;
}

function coversPath(accepted: string, path: string): boolean {
  return accepted === "" ? path === "" : isWithin(anyIndex(path), anyIndex(accepted));
}

/** `names` are all that the model goes by. A logged conversation has no case. */
export function accepts(
  known: KnownFailure,
  { tool, path, kind }: Signature,
  names: (string | undefined)[],
  caseId?: string,
): boolean {
  // An entry for a tool is about the calls to it. That they stop coming must be accepted in so many words.
  if (isShortfallKind(kind) && (known.kind ?? known.case) === undefined) return false;
  return (
    (known.case ?? caseId) === caseId &&
    (known.tool ?? tool) === tool &&
    (known.kind ?? kind) === kind &&
    (known.path === undefined || coversPath(known.path, path)) &&
    (known.model === undefined || names.includes(known.model))
  );
}

export function knownFailures(run: Pick<Run, "suite"> & Dated): KnownFailures {
  const inForce = (run.suite.known ?? []).filter((known) => !hasExpired(known, run));

  function entryFor(failure: Signature, maker: Maker, caseId: string): KnownFailure | undefined {
    const { id, name, tag } = itemAt(run.suite.models, maker.entry);
    return inForce.find((known) => accepts(known, failure, [id, name, tag, maker.model, maker.served], caseId));
  }

  function entryForShortfall(
    kind: ShortfallKind,
    maker: Maker,
    { id, tool, strategy }: CaseName,
  ): KnownFailure | undefined {
    const entryOf = (own: ShortfallKind): KnownFailure | undefined =>
      entryFor({ tool: tool ?? "", path: "", kind: own }, maker, id);
    // To miss its call is one way for a written case to miss its expectation.
    return entryOf(kind) ?? (kind === "missed" && strategy === "written" ? entryOf("expectation") : undefined);
  }

  function withoutFailures<T extends Trial>(trial: T, caseId: string): T {
    const isOpen =
      (tool: string) =>
      ({ path, kind }: Slip | Violation): boolean =>
        !entryFor({ tool, path, kind }, trial, caseId);
    const calls = trial.calls.map((call) => {
      const violations = call.violations.filter(isOpen(call.name));
      // What the guard said of the invalid call would now be read as said of a valid one.
      const accepted = violations.length === 0 && call.violations.length > 0 ? undefined : call.accepted;
      return { ...call, violations, slips: call.slips.filter(isOpen(call.name)), accepted };
    });
    const slips = trial.slips.filter((slip) => isOpen(slip.tool)(slip));
    const open = {
      ...trial,
      calls,
      slips,
      suspects: trial.suspects.filter((suspect) => !entryFor(suspect, trial, caseId)),
    };
    if (trial.outcome !== "invalid") return open;
    if (calls.every((call) => call.violations.length === 0))
      return { ...open, outcome: "valid", correction: undefined };
    const slippedInCorrection = (some: TrialSlip[]): boolean => some.some(({ inCorrection }) => inCorrection);
    const hasRecovered = slippedInCorrection(trial.slips) && !slippedInCorrection(slips);
    return { ...open, correction: hasRecovered ? "corrected" : trial.correction };
  }

  function without<T extends Trial>(trial: T, testCase: Case): T {
    if (inForce.length === 0) return trial;
    const open = withoutFailures(trial, testCase.id);
    const shortfall = shortfallOf(open, testCase);
    return shortfall && entryForShortfall(shortfall, trial, testCase) ? { ...open, excused: shortfall } : open;
  }

  return { entryFor, entryForShortfall, without };
}

/** It is given trials with all their failures, and shows what each entry of `known` accepted. */
export function knownCollector(run: Run): Collector<KnownSummary[]> {
  const { entryFor, entryForShortfall, without } = knownFailures(run);
  /** Each fault of a trial, with the entry that accepts it. Every entry asks, so it is worked out once. */
  const acceptanceIn = memoized((testCase: Case) =>
    memoized((trial: Trial): { fault: Finding; entry?: KnownFailure }[] => {
      const suspects = distinctFindings(trial.suspects).filter(({ kind }) => !isShortfallKind(kind));
      const failures = [...allFailuresOf(trial), ...suspects].map((fault) => ({
        fault,
        entry: entryFor(fault, trial, testCase.id),
      }));
      const { excused } = without(trial, testCase);
      if (!excused) return failures;
      const fault = findingOfShortfall(excused, trial, testCase);
      return [...failures, { fault, entry: entryForShortfall(excused, trial, testCase) }];
    }),
  );
  const acceptedBy = (known: KnownFailure, trial: Trial, testCase: Case): Finding[] =>
    acceptanceIn(testCase)(trial).flatMap(({ fault, entry }) => (entry === known ? [fault] : []));
  const entries = (run.suite.known ?? []).map((known) => ({
    known,
    accepted: failureCollector(run.id, (trial, testCase) => acceptedBy(known, trial, testCase)),
  }));
  return {
    add: (testCase, trials) => entries.forEach(({ accepted }) => accepted.add(testCase, trials)),
    result: () =>
      entries.map(({ known, accepted }) => {
        const failures = accepted.result();
        const status = hasExpired(known, run) ? "expired" : failures.length > 0 ? "accepted" : "unmatched";
        return { ...known, status, failures };
      }),
  };
}
