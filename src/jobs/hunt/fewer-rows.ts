import { withoutUndefined, type Json } from "../../core/base/json.js";
import { leavesOf } from "../../core/base/pointer.js";
import { deedsOf, type Case, type Plan } from "../../core/domain/case.js";
import type { Step } from "../../core/domain/task.js";
import type { Trial } from "../../core/domain/trial.js";
import type { Mistake } from "../../core/domain/walk.js";
import { isProven } from "../../core/generate/proof.js";
import { pagesOf } from "../../core/generate/tasks/paging.js";
import { canBePlayed } from "../../core/generate/tasks/probes.js";
import { wrongWalkOf } from "../../core/judge/wrong-walk.js";
import { callOfStep, effectOf, recordOf } from "../../core/world/calls.js";
import { isSameId } from "../../core/world/ids.js";
import type { World } from "../../core/world/world.js";
import type { SimplerStep, Simplifier } from "./simpler.js";

// A failed task is shrunk by taking rows away. Those that its answer or the model's mistake hangs on stay.

/** The plan with only so many of the rows that nothing names, and with its pages laid out anew. */
function withFewerRows(
  plan: Plan,
  mostOthers: number,
  isNeeded: (id: Json) => boolean,
  world: World,
): Plan | undefined {
  const { task } = plan;
  const [[name, rows] = []] = Object.entries(plan.rows ?? {}).slice(-1);
  if (!task || name === undefined || !rows || task.search) return undefined;
  const { id } = world.record(name);
  const others = rows.filter((row) => !isNeeded(row[id] ?? null));
  if (others.length <= mostOthers) return undefined;
  const stride = others.length / mostOthers;
  const dropped = new Set(others.filter((_, index) => mostOthers === 0 || index % stride >= 1));
  const kept = rows.filter((row) => !dropped.has(row));

  const isList = (step: Step): boolean => {
    const call = callOfStep(step, world);
    return effectOf(call) === "list" && recordOf(call) === name;
  };
  const pageSize = task.pageSize && Math.ceil((task.pageSize * kept.length) / rows.length);
  const lists = task.selection?.lists ?? task.lookUps.filter(isList).slice(0, 1);
  const pages = pagesOf(lists, kept, pageSize, world).map(({ step }) => step);
  const isLeft = ({ acts }: Mistake): boolean =>
    !acts.some((act) =>
      [...dropped].some((row) => leavesOf(act.arguments).some(([, value]) => isSameId(value, row[id]))),
    );
  return withoutUndefined({
    ...plan,
    rows: { ...plan.rows, [name]: kept },
    task: withoutUndefined({ ...task, pageSize, lookUps: [...pages, ...task.lookUps.filter((step) => !isList(step))] }),
    mistakes: plan.mistakes?.filter(isLeft),
  });
}

/** How many other rows each step leaves. The boldest comes first, and a step that would leave more than there are is skipped. */
const othersToKeep = [0, 4, 12, 40, 150, 600];

/** The ways to make a failed task smaller. Each case that they give is proven again. */
export function taskStepsFor(found: Case, plan: Plan, trial: Trial, { source, plain }: Simplifier): SimplerStep[] {
  const { world, phrase } = source;
  const { did = "" } = wrongWalkOf(trial, found) ?? {};
  const named = JSON.stringify([
    found.messages,
    found.right,
    deedsOf(found),
    did,
    trial.calls.filter((call) => call.slips.length > 0),
  ]);
  const isNeeded = (id: Json): boolean => named.includes(`${id as string}`);
  const plans = new Map([[found.id, plan]]);
  return othersToKeep.map((mostOthers) => (testCase) => {
    const smaller = withFewerRows(plans.get(testCase.id) ?? plan, mostOthers, isNeeded, world);
    const next = smaller && canBePlayed(smaller, world) ? phrase(smaller, plain) : undefined;
    if (!smaller || !next || !isProven(next, world)) return undefined;
    plans.set(next.id, smaller);
    return next;
  });
}
