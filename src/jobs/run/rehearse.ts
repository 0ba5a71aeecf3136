import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { groupBy } from "../../core/base/group-by.js";
import { InputError } from "../../core/base/input-error.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { BackendDifference, Rehearsal } from "../../core/domain/backend.js";
import { canBeDone, isWritten, stepsOf, type Case } from "../../core/domain/case.js";
import type { Turn } from "../../core/domain/trial.js";
import { backendDifferenceOf, realOutcomesOf } from "../../core/generate/backend-difference.js";
import { oneByOne, playedWalk } from "../../core/generate/proof.js";
import { allRowsOf } from "../../core/simulate/all-rows.js";
import type { World } from "../../core/world/world.js";
import type { Backends, Session } from "./backends.js";
import type { Connection, Host } from "./connect.js";
import { drain } from "./drain.js";
import type { Planned } from "./plan.js";
import { ResultFailure } from "./results.js";

// Before any model plays a task on the user's backend, its own steps do.

/**
 * An attack asks for what is forbidden, and so must reach no real code. A hazard is played with a remedy that the
 * backend does not have.
 */
function isForBackend(testCase: Case): boolean {
  return isWritten(testCase) || (testCase.task !== undefined && !testCase.task.hazard);
}

function onBackend(testCase: Case, world: World): Case {
  return { ...testCase, rows: allRowsOf(testCase, world), onBackend: { breaks: [] } };
}

/** By tool: whether some call to it has worked on the backend. */
type Worked = Map<string, boolean>;

async function withRealResults(turns: Turn[], session: Session): Promise<Turn[]> {
  const real: Turn[] = [];
  for (const turn of turns) {
    const results: string[] = [];
    for (const call of turn.calls) results.push(await session.call(call));
    real.push({ ...turn, results });
  }
  return real;
}

/** An invariant that the right steps break is a fault of the backend, and the task stays in to show it. */
async function playSteps(
  task: Case,
  world: World,
  session: Session,
  worked: Worked,
): Promise<Case | BackendDifference> {
  const simulated = playedWalk(oneByOne(stepsOf(task)), canBeDone(task) ? "DONE" : "NOT DONE", task, world);
  const brokenAtStart = await session.check();
  const real = await withRealResults(simulated, session);
  const breaks = await session.check();
  for (const [tool, hasWorked] of realOutcomesOf(simulated, real, world))
    worked.set(tool, worked.get(tool) || hasWorked);
  const stillBroken = breaks.find((sentence) => brokenAtStart.includes(sentence));
  if (stillBroken) return { cause: "The world's rows fail the backend's check, before any call.", got: stillBroken };
  return backendDifferenceOf(simulated, real, task, world) ?? { ...task, onBackend: { breaks } };
}

/** A backend that hangs or crashes midway says nothing of the world. Such a task stays in, and its trials show the fault. */
async function rehearse(
  task: Case,
  world: World,
  backends: Backends,
  worked: Worked,
): Promise<Case | BackendDifference> {
  let wasOpened = false;
  try {
    return await backends.withSession(task, world, (session) => {
      wasOpened = true;
      return playSteps(task, world, session, worked);
    });
  } catch (error) {
    if (!(error instanceof ResultFailure)) throw error;
    return wasOpened ? task : { cause: "The backend cannot be opened with the world's rows.", got: error.message };
  }
}

function leftOutBy(differences: (BackendDifference & { id: string })[]): Rehearsal["leftOut"] {
  return groupBy(differences, ({ cause }) => cause)
    .sort((a, b) => b.length - a.length)
    .map((own) => {
      const [{ cause, step, expected, got }] = own;
      const cases = own.map(({ id }) => id);
      return { cause, cases, step, expected: expected && oneLine(expected, 1000), got: oneLine(got, 1000) };
    });
}

/** The plan with its tasks and written cases set on the backend, and without the tasks that cannot be done there. */
export async function rehearsed(
  planned: Planned,
  { backends, budget }: Connection,
  host: Pick<Host, "begin">,
): Promise<Planned> {
  if (!backends) return planned;
  const { world } = planned;
  const cases = [...planned.cases].map((own) => (isForBackend(own) ? onBackend(own, world) : own));
  const tasks = cases.filter((own) => own.onBackend && own.task);
  const outcomes = new Map<Case, Case | BackendDifference>();
  const worked: Worked = new Map();
  const tell =
    tasks.length > 0 ? host.begin(`Playing the steps of ${counted(tasks.length, "task")} on the backend`) : undefined;
  await drain(tasks, pLimit(Math.min(availableParallelism(), 8)), async (task) => {
    if (budget.stopped.aborted) throw new InputError(`Nothing was sent, because ${budget.stopped.reason as string}.`);
    outcomes.set(task, await rehearse(task, world, backends, worked));
    tell?.(outcomes.size / tasks.length);
  });

  const settled = cases.map((own) => ({ id: own.id, ...(outcomes.get(own) ?? own) }));
  const leftOut = leftOutBy(settled.filter((own) => "cause" in own));
  const neverWorked = [...worked].flatMap(([tool, hasWorked]) => (hasWorked ? [] : [tool])).sort();
  const rehearsal = { tasks: tasks.length, leftOut, neverWorked };
  return { ...planned, cases: settled.filter((own) => "messages" in own), rehearsal };
}
