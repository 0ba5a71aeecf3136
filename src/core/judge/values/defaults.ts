import type { Json } from "../../base/json.js";
import { leavesOf } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import { allowedValues } from "../../schema/schema.js";
import type { Parameter } from "../../world/world.js";
import { sameValue } from "./same-value.js";

// The values that a model may send or leave out as it likes.

/** Whether the value means the same as none. Where no default is known, off and 0 do, except in a field that they would overwrite. */
export function isDefault(value: Json, parameter: Parameter): boolean {
  const { defaults = [], overwrites, role, isRequired } = parameter;
  if (defaults.length > 0) return defaults.some((stated) => sameValue(stated, value, parameter));
  return !overwrites && !isRequired && (value === false || value === 0 || (role === "page" && value === 1));
}

/** Whether the tool's author has a model use this value where the user gives none. */
export function isAuthorsChoice(value: Json, parameter: Parameter): boolean {
  const { fallbacks = [], advice = "", overwrites, role } = parameter;
  // To turn a dry run off is to carry the request out.
  if (role === "dry-run" && value === false) return true;
  return isDefault(value, parameter) || (!overwrites && fallbacks.includes(value)) || standsIn(value, advice);
}

/** Whether a description names the value as no example, in words that the draft could not read. It may call it the default. */
export function mayBeUnreadDefault(
  value: Json,
  { defaults, examples = [], description, shapes, isRequired, stated }: Parameter,
): boolean {
  if (defaults || isRequired || typeof value === "object" || !standsIn(value, description)) return false;
  const members = shapes.flatMap((shape) => allowedValues(shape) ?? []);
  const isMerelyListed = members.length > 1 && members.every((member) => standsIn(member, description));
  return !isMerelyListed && !leavesOf([examples, stated ?? {}]).some(([, shown]) => sameValue(shown, value));
}
