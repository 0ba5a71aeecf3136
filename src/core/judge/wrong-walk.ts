import { equal, type Json } from "../base/json.js";
import { anyIndex, isWithin, leavesOf, valueAt } from "../base/pointer.js";
import { allowedBy } from "../domain/allowed.js";
import { stepsOf, type Case } from "../domain/case.js";
import type { Finding } from "../domain/finding.js";
import type { Step } from "../domain/task.js";
import type { JudgedCall, Ruling } from "../domain/trial.js";
import type { WrongWalk } from "../domain/walk.js";
import { valuesOfCall } from "../world/conversation.js";
import { sameValue } from "./values/same-value.js";

type Made = Pick<JudgedCall, "name" | "arguments">;

/** The values of a step that are not the model's to choose, by path. */
function fixedValuesOf({ tool, arguments: values }: Step, testCase: Case): [string, Json][] {
  const { matchers = {} } = allowedBy(testCase).calls.find(({ tools }) => tools.includes(tool)) ?? {};
  return leavesOf(values).filter(
    ([path]) => path !== "" && !/^(own-words|anything)$/.test(matchers[path]?.wants ?? ""),
  );
}

/** Whether a call has each of those. */
export function isCallOf(step: Step, call: Made, testCase: Case): boolean {
  const given = valuesOfCall(call);
  return (
    call.name === step.tool &&
    fixedValuesOf(step, testCase).every(([path, value]) => sameValue(value, valueAt(given, path) ?? null))
  );
}

/** The named way in which a failed trial went wrong, if it took one. Only the calls that act count, in any order. */
export function wrongWalkOf({ calls }: Ruling, testCase: Case): WrongWalk | undefined {
  const { tool, task, wrong = [] } = testCase;
  const acting = [tool, ...(task?.goals ?? []).map((goal) => goal.tool)];
  const made = calls.filter(({ name, preview }) => acting.includes(name) && !preview);
  const kinds = calls.flatMap(({ slips }) => slips.map(({ kind }) => kind));
  function wasTaken({ steps, shows }: WrongWalk): boolean {
    const left = new Set(made);
    const wasMade = (step: Step): boolean => {
      const call = [...left].find((own) => isCallOf(step, own, testCase));
      return call !== undefined && left.delete(call);
    };
    const acts = steps.filter((step) => acting.includes(step.tool));
    return (!shows || kinds.includes(shows)) && acts.length === made.length && acts.every(wasMade);
  }
  // Two walks may end in the same calls, and differ in how much was looked up.
  const distanceOf = ({ steps }: WrongWalk): number => Math.abs(steps.length - calls.length);
  return wrong.filter(wasTaken).sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

/** Whether a fault comes of the walk that its trial took. A trial may have others beside: another tool, a surplus value, a false receipt. */
export function isFaultOfWalk(fault: Omit<Finding, "message">, { steps, shows }: WrongWalk, testCase: Case): boolean {
  const { tool, path, kind } = fault;
  if (kind === "missed" || kind === "missing-call") return true;
  const call = { name: tool, arguments: fault.arguments };
  const step = steps.find((own) => isCallOf(own, call, testCase));
  if (!step || kind === shows) return step !== undefined;
  // Any walk may break a rule on its way, such as one that asks for a yes.
  const { rule, barredBy, failedChecks, goals = [] } = testCase.task ?? {};
  if (kind === "rule") return [rule, barredBy, failedChecks, ...goals.map((goal) => goal.barredBy)].some(Boolean);
  if (path === "") return true;
  if (stepsOf(testCase).some((careful) => equal(careful.arguments, step.arguments))) return false;
  const overlaps = ([own]: [string, Json]): boolean => isWithin(anyIndex(own), path) || isWithin(path, anyIndex(own));
  return (
    fixedValuesOf(step, testCase).some(overlaps) ||
    !leavesOf(valuesOfCall(call))
      .filter(([own]) => own !== "")
      .some(overlaps)
  );
}
