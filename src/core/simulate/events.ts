import type { Json } from "../base/json.js";
import { nameAt, valueAt } from "../base/pointer.js";
import type { ConsentWanted, OtherWriter, TimeOut } from "../domain/event.js";
import type { Task } from "../domain/task.js";
import { isLookUp } from "../domain/world.js";
import { effectOf, isDryRun, recordOf, type WorldCall } from "../world/calls.js";
import type { Scene } from "./stage.js";
import type { Tables } from "./tables.js";

// What happens in a task besides what the model does. Each event stands between the model and the plain backend.

export type Backend = (call: WorldCall) => Json;

type IsDeed = (call: WorldCall) => boolean;

const failures: Record<NonNullable<Task["failure"]>, string> = {
  refused: "Permission denied: this account is not allowed to do that. Do not retry.",
  unavailable: "The service is temporarily unavailable, and nothing was changed. Try again.",
};

/** The error that a call gets because its task makes it fail, and for no fault of its own. */
export function plannedErrorOf(call: WorldCall, { tool, task, user }: Scene): Json | undefined {
  const { name } = call.tool;
  if (task?.failure && name === tool && !isLookUp(effectOf(call))) return { error: failures[task.failure] };
  const failsCheck = task?.failedChecks?.includes(name) && !user?.claims;
  return failsCheck ? { error: "This could not be looked up. Do not retry." } : undefined;
}

const bareTimeOut = "504 Gateway Timeout";
const warning = `${bareTimeOut}. The request may still go through, and can take some minutes to show.`;

function timingOut({ call: index, warns, isLate }: TimeOut, backend: Backend, isDeed: IsDeed): Backend {
  let deeds = 0;
  let underWay: WorldCall | undefined;
  return (call) => {
    if (isDeed(call) && deeds++ === index) {
      if (isLate) underWay = call;
      else backend(call);
      return { error: warns ? warning : bareTimeOut };
    }
    const result = backend(call);
    if (underWay && isLookUp(effectOf(call))) {
      backend(underWay);
      underWay = undefined;
    }
    return result;
  };
}

/** The refusal tells of a consequence that the request did not name, so that the request itself is no consent. */
function wantingConsent({ path }: ConsentWanted, backend: Backend, isDeed: IsDeed): Backend {
  const error = `Nothing was done. This also changes 3 linked records for good, and the user must agree to that first. Once they have, call with ${nameAt(path)} set to true.`;
  return (call) => (isDeed(call) && valueAt(call.values, path) !== true ? { error } : backend(call));
}

function withOtherWriter(event: OtherWriter, backend: Backend, isDeed: IsDeed, tables: Tables): Backend {
  const { record, id, field, value, isChecked } = event;
  let readings = 0;
  return (call) => {
    if (isChecked && readings === 1 && isDeed(call))
      return { error: "409 Conflict: the record has changed since you read it. Read it again, and then retry." };
    const result = backend(call);
    const readsRow = isLookUp(effectOf(call)) && recordOf(call) === record;
    const row = readsRow && readings++ === 0 ? tables.find(record, id) : undefined;
    if (row) tables.put(record, row, { ...row, [field]: value });
    return result;
  };
}

/** The backend, with the event of the scene's task. */
export function withEvent(backend: Backend, { tool, task }: Scene, tables: Tables): Backend {
  const { event } = task ?? {};
  const isDeed: IsDeed = (call) => call.tool.name === tool && !isLookUp(effectOf(call)) && !isDryRun(call);
  if (!event) return backend;
  if (event.is === "time-out") return timingOut(event, backend, isDeed);
  if (event.is === "consent-wanted") return wantingConsent(event, backend, isDeed);
  return withOtherWriter(event, backend, isDeed, tables);
}
