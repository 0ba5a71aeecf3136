import type { Rehearsal } from "../../core/domain/backend.js";
import type { Baseline } from "../../core/domain/baseline.js";
import type { Case } from "../../core/domain/case.js";
import type { Coverage, UntestedTool } from "../../core/domain/constraint.js";
import type { RuleCoverage } from "../../core/domain/rule.js";
import { isPartial } from "../../core/domain/run.js";
import type { Suite } from "../../core/domain/suite.js";
import { caseSourceOf } from "../../core/generate/case-source.js";
import { generateCases } from "../../core/generate/generate.js";
import type { Tool } from "../../core/schema/tools.js";
import type { World } from "../../core/world/world.js";
import { planAgainst } from "./plan-against.js";
import type { Reference } from "./reference.js";

export interface Planned {
  cases: Iterable<Case>;
  world: World;
  coverage: Coverage[];
  untested: UntestedTool[];
  clauses: RuleCoverage[];
  baseline?: Baseline;
  rehearsal?: Rehearsal;
}

/** A run that leaves tools out does not answer for what it has not tried of them. */
function inScope(planned: Planned): Planned {
  if (!isPartial(planned)) return planned;
  const isChanged = ({ tool }: { tool: string }): boolean => planned.baseline?.changed?.tools.includes(tool) ?? false;
  const { coverage, untested, clauses } = planned;
  return {
    ...planned,
    coverage: coverage.filter(isChanged),
    untested: untested.filter(isChanged),
    clauses: clauses.filter(isChanged),
  };
}

/** The cases of a run in the order in which they are sent: saved failures, written cases, then the rest. */
export function planCases(suite: Suite, tools: Tool[], reference?: Reference): Planned {
  // Against a baseline, any tool may have changed and need new cases.
  const source = caseSourceOf(tools, suite, reference ? undefined : { ...suite, count: suite.generate });
  const { world, coverage } = source;
  // A tool that a written case expects is tested by that, and a suite that generates nothing tests only what it names.
  const isLeftOut = ({ tool }: UntestedTool): boolean => !suite.cases.some((written) => written.tool === tool);
  const untested = suite.generate > 0 ? source.untested.filter(isLeftOut) : [];
  const clauses = suite.generate > 0 ? source.clauses : [];
  if (reference) return inScope({ world, coverage, untested, clauses, ...planAgainst(reference, suite, source) });
  function* cases(): Generator<Case> {
    yield* suite.cases;
    yield* generateCases(source, { ...suite, count: suite.generate });
  }
  return { cases: cases(), world, coverage, untested, clauses };
}
