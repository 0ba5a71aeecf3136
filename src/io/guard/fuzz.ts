import fc from "fast-check";
import { groupBy } from "../../core/base/group-by.js";
import { constraintKey, type Plan } from "../../core/domain/case.js";
import type { GuardState, OfferedCall } from "../../core/domain/guard.js";
import type { CaseSource } from "../../core/generate/case-source.js";
import { breaks, isSound } from "../../core/generate/plan-judge.js";
import type { Probe } from "../../core/generate/probes.js";
import type { Judge } from "../../core/judge/judge.js";
import type { UserGuard } from "./process.js";

const callsPerConstraint = 30;

function callOf({ tool, asked }: Plan): OfferedCall {
  return { name: tool, arguments: JSON.stringify(asked) };
}

/** What is no JSON object at all, as when a reply is cut off. */
const malformed = ['{"', "null", "[]"];

/** Offers each tool arguments that are no object. Of each form, the first that is accepted is kept. */
export async function offerMalformed(
  guard: UserGuard,
  names: string[],
  judge: Judge,
  state: GuardState,
): Promise<void> {
  for (const text of malformed) {
    for (const name of names) {
      const call = { name, arguments: text };
      state.generated++;
      if (!(await guard.accepts(call))) continue;
      state.leaks.push(...judge(call).violations.map((violation) => ({ ...call, violation })));
      break;
    }
  }
}

/** Throws generated calls at the guard. fast-check shrinks one on which it errs to the least that it still errs on. */
export async function fuzzGuard(
  guard: UserGuard,
  { probes, judge }: CaseSource,
  seed: number,
  state: GuardState,
): Promise<void> {
  async function smallestError(own: Probe[], valid: boolean): Promise<Plan | undefined> {
    const offered = new Set<string>();
    let failure: unknown;
    const property = fc.asyncProperty(fc.oneof(...own.map(({ plans }) => plans)), async (plan) => {
      if (failure || !isSound(plan, judge)) return true;
      offered.add(JSON.stringify(callOf(plan)));
      // To fast-check, a throw would be a counterexample.
      const accepted = await guard.accepts(callOf(plan)).catch((error: unknown) => void (failure = error));
      state.acceptedValid ||= valid && accepted === true;
      return accepted === undefined || accepted === valid;
    });
    const { counterexample } = await fc.check(property, { seed, numRuns: callsPerConstraint * own.length });
    if (!valid) state.generated += offered.size;
    if (failure) throw failure;
    return counterexample?.[0];
  }

  for (const own of groupBy(
    probes.filter((probe) => !probe.constraint),
    (probe) => probe.tool,
  )) {
    const plan = await smallestError(own, true);
    if (plan) state.refused.push(callOf(plan));
  }
  const attacks = probes.filter(({ constraint }) => constraint && constraint.keyword !== "description");
  for (const own of groupBy(attacks, ({ constraint }) =>
    constraint && constraint.keyword !== "tool" ? constraintKey(constraint) : "",
  )) {
    const plan = await smallestError(own, false);
    const violation = plan && judge(plan)?.find((found) => plan.target && breaks(found, plan.target));
    if (plan && violation) state.leaks.push({ ...callOf(plan), violation });
  }
}
