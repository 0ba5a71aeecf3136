import { withoutUndefined } from "../../base/json.js";
import { isWritten } from "../../domain/case.js";
import { signatureKey, type Signature } from "../../domain/finding.js";
import type { KnownFailure } from "../../domain/suite.js";
import type { Collector } from "../collector.js";
import { faultsOf, isShortfall } from "./faults.js";

// The entries of `known` that would accept a fault, and no more than that.

export type Entry = Pick<KnownFailure, "tool" | "path" | "kind" | "case">;

/** Gives the entries for one of a run's faults. */
export type EntriesFor = (fault: Signature) => Entry[];

/** A tool that falls short in more generated cases than this does so in others too, which another seed would find. */
const mostByCase = 3;

/** The names of surplus keys and unknown tools are left out, since models keep making up others. */
function entryOfFailure({ tool, path, kind }: Signature): Entry {
  if (kind === "unknown-tool") return { kind };
  return withoutUndefined({ tool: tool || undefined, path: kind === "unknown-property" ? undefined : path, kind });
}

/** A tool's entry for one broken rule or invariant would accept all its others too. A shortfall has no place in a call. */
const goesByCase = (fault: Signature): boolean => isShortfall(fault) || fault.kind === "rule" || fault.kind === "state";

/** It is given trials without their known failures. */
export function acceptingCollector(): Collector<EntriesFor> {
  const casesOf = new Map<string, { written: Set<string>; generated: Set<string> }>();
  return {
    add(testCase, trials) {
      for (const fault of trials.flatMap((trial) => faultsOf(trial, testCase)).filter(goesByCase)) {
        const cases = casesOf.get(signatureKey(fault)) ?? { written: new Set(), generated: new Set() };
        casesOf.set(signatureKey(fault), cases);
        cases[isWritten(testCase) ? "written" : "generated"].add(testCase.id);
      }
    },
    result: () => (fault) => {
      const { tool, kind } = fault;
      const cases = casesOf.get(signatureKey(fault));
      if (!cases) return [entryOfFailure(fault)];
      const place = isShortfall(fault) ? undefined : entryOfFailure(fault);
      if (cases.generated.size > mostByCase) return [place ?? { tool, kind }];
      return [...cases.written, ...cases.generated].map((id) => ({ case: id, ...place, kind }));
    },
  };
}
