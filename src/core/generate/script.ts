import type { Plan } from "../domain/case.js";
import { rowWithId } from "../simulate/stage.js";
import { isSameId } from "../world/ids.js";
import type { World } from "../world/world.js";
import { capital, detailsOf, inPassing, labelOf, listed } from "./details.js";

// What the user says besides their request.

/** "My full name is Maria Keller, and my date of birth is 1984-03-12." */
export function identityOf({ user, tool, cast }: Plan, world: World): string | undefined {
  const { knows = [], identifiedBy } = world.user ?? {};
  // A request for the check itself holds all that it needs, or withholds it on purpose.
  if (!user || knows.length === 0 || [identifiedBy].flat().includes(tool)) return undefined;
  const record = world.record(user.record);
  const row =
    cast?.[record.name]?.find((own) => isSameId(own[record.id], user.id)) ?? rowWithId(user.id, record, world);
  return `${capital(listed(knows.map((field) => `my ${labelOf(field)} is ${row[field] as string}`)))}.`;
}

/** A yes restates the request, so that it is no consent to anything that the model has offered. */
export function yesTo(plan: Plan, task: string): string {
  const { notes = {}, further, remark, task: isTask } = plan;
  const above = Object.entries(notes).map(
    ([path, note]) => [path, note.exact || note.listed || note.sumsUp ? { say: "as given above" } : note] as const,
  );
  const details = listed(detailsOf({ ...plan, notes: Object.fromEntries(above) }).map(inPassing));
  const others = further ? ", the same for the others in the list" : "";
  return `Yes: ${task}${details && ` with ${details}`}${others}, and nothing else.${isTask && remark ? ` ${remark}` : ""}`;
}
