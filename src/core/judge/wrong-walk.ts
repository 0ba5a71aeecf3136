import { leavesOf, valueAt } from "../base/pointer.js";
import { allowedBy } from "../domain/allowed.js";
import type { Case } from "../domain/case.js";
import type { Step } from "../domain/task.js";
import type { JudgedCall, Ruling } from "../domain/trial.js";
import type { WrongWalk } from "../domain/walk.js";
import { valuesOfCall } from "../world/conversation.js";
import { sameValue } from "./values/same-value.js";

/** Whether a call has each value of a step that is not the model's to choose. */
function isCallOf({ tool, arguments: values }: Step, call: JudgedCall, testCase: Case): boolean {
  const { matchers = {} } = allowedBy(testCase).calls.find(({ tools }) => tools.includes(tool)) ?? {};
  const given = valuesOfCall(call);
  const isFixed = ([path]: [string, unknown]): boolean => !/^(own-words|anything)$/.test(matchers[path]?.wants ?? "");
  return (
    call.name === tool &&
    leavesOf(values)
      .filter(isFixed)
      .every(([path, value]) => path === "" || sameValue(value, valueAt(given, path) ?? null))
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
