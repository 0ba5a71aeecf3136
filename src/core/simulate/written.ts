import { asStated } from "../domain/case.js";
import { isLookUp } from "../domain/world.js";
import { referencesOf } from "../world/calls.js";
import { effectOf, recordOf, type Reference, type WorldCall } from "../world/calls.js";
import { isSameId } from "../world/ids.js";
import { withIdsOf } from "./results.js";
import { requestedCallsOf, type Scene } from "./stage.js";

// How the suite's `results` and the simulation share the calls of a generated case.

/** Whether a task hangs on what this call returns, so that no fixed result can stand in for it. */
export function isDecidedByTask(call: WorldCall, scene: Scene): boolean {
  const { task, rows = {}, cast = {} } = scene;
  if (!task) return false;
  if (task.failedChecks?.includes(call.tool.name)) return true;
  const isOfTask = (record: string | undefined): boolean =>
    record !== undefined && Object.hasOwn({ ...rows, ...cast }, record);
  if (isLookUp(effectOf(call)))
    return (
      isOfTask(recordOf(call)) || (task.rule !== undefined && task.lookUps.some(({ tool }) => tool === call.tool.name))
    );
  const isStray = ({ ref, value }: Reference): boolean =>
    rows[ref]?.every((row) => !isSameId(row[call.tool.world.record(ref).id], value)) ?? false;
  return (
    call.tool.name === scene.tool && ((task.failure ?? task.event) !== undefined || referencesOf(call).some(isStray))
  );
}

/** The suite's result for a tool, about the rows that the call or else the request names. */
export function agreedResult(text: string, call: WorldCall, scene: Scene): string {
  const requested = requestedCallsOf(asStated(scene), call.tool.world).flatMap(referencesOf);
  return withIdsOf([...referencesOf(call), ...requested], text, call.tool);
}
