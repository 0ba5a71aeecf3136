import type { JsonObject } from "../base/json.js";
import { child } from "../base/pointer.js";
import type { Plan } from "../domain/case.js";
import type { Target } from "../domain/constraint.js";
import { rowWithId } from "../simulate/stage.js";
import { isSameId } from "../world/ids.js";
import { shippedLines } from "../world/stock/lines.js";
import { withSlots } from "../world/voice.js";
import type { World } from "../world/world.js";
import { capital, detailsOf, inPassing, labelOf, listed } from "./details.js";
import { spokenAsGiven, spokenField } from "./people/spoken.js";
import { placeholdersIn } from "./wording.js";

// What the user says besides their request.

/** "My full name is Maria Keller and my date of birth is 12 March 1984." The values at `targets` are said as they are. */
export function identityIn(fields: JsonObject, world: World, targets: Target[] = []): string {
  const { voice, user } = world;
  const said = Object.entries(fields).map(([field, value]): [string, string] => {
    if (!voice || !user) return [field, `${value as string}`];
    const isTarget = targets.some(({ path }) => path === child("", field));
    return [
      field,
      isTarget ? spokenAsGiven(value, voice) : spokenField(field, value, world.record(user.record), world, voice),
    ];
  });
  if (said.length === 0) return "";
  const labelled = capital(listed(said.map(([field, value]) => `my ${labelOf(field)} is ${value}`)));
  if (!voice) return `${labelled}.`;
  const slots = {
    ...Object.fromEntries(said),
    known: voice.isEnglish ? labelled : said.map(([, value]) => value).join(", "),
  };
  // An attack may withhold a field that the world's own line has a slot for.
  const isFilled = placeholdersIn(voice.lines.identity).every((slot) => Object.hasOwn(slots, slot));
  return withSlots(isFilled ? voice.lines.identity : (shippedLines[voice.language]?.identity ?? "{known}"), slots);
}

export function identityOf({ user, tool, cast }: Plan, world: World): string | undefined {
  const { knows = [], identifiedBy } = world.user ?? {};
  // A request for the check itself holds all that it needs, or withholds it on purpose.
  if (!user || knows.length === 0 || [identifiedBy].flat().includes(tool)) return undefined;
  const record = world.record(user.record);
  const row =
    cast?.[record.name]?.find((own) => isSameId(own[record.id], user.id)) ?? rowWithId(user.id, record, world);
  return identityIn(
    { ...Object.fromEntries(knows.map((field) => [field, row[field] ?? null])), ...user.claims },
    world,
  );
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
