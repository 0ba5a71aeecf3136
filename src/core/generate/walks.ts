import { withoutUndefined } from "../base/json.js";
import { stepsOf, type Case, type Plan, type Script } from "../domain/case.js";
import type { Step } from "../domain/task.js";
import type { Mistake, WrongWalk } from "../domain/walk.js";
import { toolNamed, type World } from "../world/world.js";
import { courseOf } from "./prerequisites.js";
import { plainTask } from "./tasks/strategy.js";

// The calls of a careful model, and those of each wrong walk, with the user's messages that come before them.

/** `hasSaidYes` where the opening holds the user's yes, or a model does not wait for one. */
function stepsHeard(steps: Step[], plan: Plan, { known, change }: Script, hasSaidYes: boolean, world: World): Step[] {
  const acting = [plan.tool, ...(plan.task?.goals ?? []).map(({ tool }) => tool)];
  const waitsForYes = ({ tool }: Step): boolean =>
    (change !== undefined && acting.includes(tool)) || toolNamed(world, tool).rules.all.some(({ confirm }) => confirm);
  const firstToWait = hasSaidYes ? -1 : steps.findIndex(waitsForYes);
  return steps.map((step, index) => {
    const heard = Number(known !== undefined) + Number(firstToWait >= 0 && index >= firstToWait) + (step.heard ?? 0);
    return heard > 0 ? { ...step, heard } : step;
  });
}

function wrongWalkFor(mistake: Mistake, plan: Plan, script: Script, world: World): WrongWalk {
  const { name, did, shows, acts, skips = [], isHasty = false } = mistake;
  const { task = plainTask } = plan;
  const own = {
    ...plan,
    task: { ...task, lookUps: task.lookUps.slice(0, mistake.lookUps), course: acts, failedChecks: undefined },
  };
  const steps = (courseOf(own, world).steps ?? stepsOf(own)).filter(({ tool }) => !skips.includes(tool));
  // Second thoughts may come along with who the user is, and a model that has not heard those has not heard that either.
  const heard = isHasty && task.hasSecondThoughts ? {} : script;
  return withoutUndefined({ name, did, shows, steps: stepsHeard(steps, plan, heard, isHasty, world) });
}

/** A case has `steps` of its own only where they are more than its request shows. */
export function walksOf(plan: Plan, script: Script, hasSaidYes: boolean, world: World): Pick<Case, "steps" | "wrong"> {
  const { steps } = courseOf(plan, world);
  const waits = plan.user ?? script.change ?? world.declared.rules?.some(({ confirm }) => confirm);
  return withoutUndefined({
    steps: waits && !plan.target ? stepsHeard(steps ?? stepsOf(plan), plan, script, hasSaidYes, world) : steps,
    wrong: plan.task && (plan.mistakes ?? []).map((mistake) => wrongWalkFor(mistake, plan, script, world)),
  });
}
