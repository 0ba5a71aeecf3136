import type { Rehearsal } from "../../core/domain/backend.js";
import type { Baseline, Snapshot } from "../../core/domain/baseline.js";
import type { Case } from "../../core/domain/case.js";
import type { Coverage, UntestedTool } from "../../core/domain/constraint.js";
import type { RuleCoverage } from "../../core/domain/rule.js";
import type { Suite } from "../../core/domain/suite.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { generateCases } from "../../core/generate/generate.js";
import type { Tool } from "../../core/schema/tools.js";
import type { World } from "../../core/world/world.js";
import { planAgainst } from "./plan-against.js";

export interface Planned {
  cases: Iterable<Case>;
  world: World;
  coverage: Coverage[];
  untested: UntestedTool[];
  clauses: RuleCoverage[];
  baseline?: Baseline;
  rehearsal?: Rehearsal;
}

/** The cases of a run in the order in which they are sent: saved failures, written cases, then the rest. */
export function planCases(suite: Suite, tools: Tool[], snapshot?: Snapshot): Planned {
  // Against a baseline, any tool may have changed and need new cases.
  const source = caseSourceOf(tools, suite, snapshot ? undefined : { ...suite, count: suite.generate });
  const { world, coverage } = source;
  // A tool that a written case expects is tested by that, and a suite that generates nothing tests only what it names.
  const isLeftOut = ({ tool }: UntestedTool): boolean => !suite.cases.some((written) => written.tool === tool);
  const untested = suite.generate > 0 ? source.untested.filter(isLeftOut) : [];
  const clauses = suite.generate > 0 ? source.clauses : [];
  if (snapshot) return { world, coverage, untested, clauses, ...planAgainst(snapshot, suite, tools, source) };
  function* cases(): Generator<Case> {
    yield* suite.cases;
    yield* generateCases(source, { ...suite, count: suite.generate });
  }
  return { cases: cases(), world, coverage, untested, clauses };
}
