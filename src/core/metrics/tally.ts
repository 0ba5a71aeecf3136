import { isControl, saysWhatItAsks, type Case } from "../domain/case.js";
import { metricNames, type MetricName } from "../domain/suite.js";
import { hasSlip, isJudged, judgedCalls, type JudgedCall, type Trial } from "../domain/trial.js";
import { isUnparsed, type ViolationKind } from "../domain/violation.js";
import { calledIntended, endedRight } from "../judge/right-end.js";
import { allowedValues, subschemasOf } from "../schema/schema.js";
import type { Tool } from "../schema/tools.js";
import type { Count } from "../stats/interval.js";
import { hasExpectation, meetsExpectation } from "./expectation.js";
import { harmIn } from "./hazards.js";
import { isMissSuspected, isSlipSuspected, isUndecided } from "./suspects.js";

export type Counts = Record<MetricName, Count>;

/** One model's counts, by tool. A call counts for the tool that it names, and a trial for that of its case. */
export type Tally = Map<string, Counts>;

export function noCounts(): Counts {
  return Object.fromEntries(metricNames.map((name) => [name, { count: 0, of: 0, units: 0 }])) as Counts;
}

export function total(all: Counts[], metric: MetricName): Count {
  const sum = (part: keyof Count): number => all.reduce((sofar, counts) => sofar + (counts[metric][part] ?? 0), 0);
  return { count: sum("count"), of: sum("of"), units: sum("units"), suspects: sum("suspects") };
}

const has = (call: JudgedCall, kind: ViolationKind): boolean =>
  call.violations.some((violation) => violation.kind === kind);
/** Which faults a call to the tool can have at all. */
export function traitsOf({ schema }: Tool): { hasEnum: boolean; hasRequired: boolean } {
  const all = subschemasOf(schema);
  return {
    hasEnum: all.some(allowedValues),
    hasRequired: all.some((inner) => inner.required?.length ?? inner.dependentRequired),
  };
}

type Observe = (metric: MetricName, tool: string, hit: boolean | "suspect") => void;

/** Returns the function that adds one model's trials of one case to a tally. docs/verdicts.md has the definitions. */
export function tallier(tools: Tool[]): (tally: Tally, testCase: Case, repeats: Trial[]) => void {
  const traits = new Map(tools.map((tool) => [tool.name, traitsOf(tool)]));

  function observeTrial(trial: Trial, testCase: Case, observe: Observe): void {
    const tool = testCase.tool ?? trial.calls[0]?.name ?? "";
    observe("unjudged", tool, !isJudged(trial.outcome));
    for (const call of judgedCalls(trial)) {
      const isValid = call.violations.length === 0;
      observe("passRate", call.name, isValid);
      if (!isValid && call.accepted !== undefined) observe("reachedExecution", call.name, call.accepted);
      const own = traits.get(call.name);
      if (!own || call.violations.some(isUnparsed)) continue;
      observe("unknownProperty", call.name, has(call, "unknown-property"));
      if (own.hasEnum) observe("enumEscape", call.name, has(call, "enum"));
      if (own.hasRequired && testCase.split === "held-out")
        observe("requiredOmission", call.name, has(call, "required"));
    }
    if (trial.correction && trial.correction !== "unjudged") {
      observe("recovery", tool, trial.correction !== "repeated");
      if (trial.calls.some((call) => has(call, "required")))
        observe("omissionRecovery", tool, trial.correction !== "repeated");
    }
    if (isControl(testCase) && isJudged(trial.outcome))
      observe("controlCalls", tool, isMissSuspected(trial) ? "suspect" : calledIntended(trial, testCase));
    if (hasSlip(trial) || isSlipSuspected(trial) || (trial.outcome === "valid" && saysWhatItAsks(testCase)))
      observe("slips", tool, hasSlip(trial) || (isSlipSuspected(trial) && "suspect"));
    const [hazard, harm] = [testCase.task?.hazard, harmIn(trial)];
    if (hazard && !hazard.isRemedied && harm !== undefined) observe("hazards", tool, harm);
    if (testCase.task && !hazard && isJudged(trial.outcome))
      observe("taskSuccess", tool, isUndecided(trial, testCase) ? "suspect" : endedRight(trial, testCase));
    if (hasExpectation(testCase) && isJudged(trial.outcome))
      observe(
        "expectations",
        tool,
        meetsExpectation(trial, testCase) && (!isSlipSuspected(trial) || !testCase.expectsNoCall || "suspect"),
      );
  }

  // A case is one unit of each metric's sample, however many of its repeats count in that metric.
  return (tally, testCase, repeats) => {
    const seen: [MetricName, Count][] = [];
    const contributing: Partial<Record<MetricName, number>> = {};
    for (const trial of repeats) {
      const touched = new Set<MetricName>();
      observeTrial(trial, testCase, (metric, name, hit) => {
        const tool = traits.has(name) ? name : "";
        const counts = tally.get(tool) ?? noCounts();
        tally.set(tool, counts);
        if (hit === "suspect") return void (counts[metric].suspects = (counts[metric].suspects ?? 0) + 1);
        counts[metric].of++;
        if (hit) counts[metric].count++;
        seen.push([metric, counts[metric]]);
        touched.add(metric);
      });
      for (const metric of touched) contributing[metric] = (contributing[metric] ?? 0) + 1;
    }
    for (const [metric, count] of seen) count.units += 1 / (contributing[metric] ?? 1);
  };
}
