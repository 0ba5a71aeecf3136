import { itemAt } from "../../../base/item-at.js";
import type { JsonObject } from "../../../base/json.js";
import { dayMs, isMoment, shifted } from "../../../base/moments.js";
import { child } from "../../../base/pointer.js";
import type { Condition } from "../../../domain/selection.js";
import type { Step } from "../../../domain/task.js";
import type { Row } from "../../../domain/world.js";
import { isAlwaysRequired, parametersOf } from "../../../schema/sites.js";
import type { Finder } from "../finder.js";
import { lookUpFor } from "../look-up.js";
import type { Draw } from "../twins.js";

// The look-ups that list the rows of a selection, and what the user must say for those to be made.

export interface Lists {
  /** The first page of each. */
  steps: Step[];
  /** What their required filters let through. */
  where: Condition[];
  /** Any other value that they need, by the name of its parameter. */
  under: JsonObject;
}

/** The field by which the look-up must be told whose rows to list, unless that is the user. */
export function parentFieldOf({ lookUp }: Finder, { user }: Draw): string | undefined {
  const bindings = parametersOf(lookUp)
    .filter(isAlwaysRequired)
    .flatMap(({ path }) => lookUp.binding().parameters[path] ?? []);
  return bindings.find(({ ref, field }) => ref !== undefined && ref !== user?.record && field !== undefined)?.field;
}

/** Whether the look-up lists nothing unless it is given a name to search for. */
export function needsName(finder: Finder, model: Row, draw: Draw): boolean {
  const { arguments: values } = lookUpFor(finder, model, draw, { browses: true }).step;
  return Object.values(values).includes(model[itemAt(finder.naming, 0)] ?? null);
}

/** `ofEachParent` has a row that fits for each list. A span that the look-up needs takes in all the `rows`. */
export function listsFor(finder: Finder, ofEachParent: Row[], rows: Row[], draw: Draw): Lists {
  const { lookUp } = finder;
  const planned = ofEachParent.map((row) => lookUpFor(finder, row, draw, { browses: true }));
  const parent = parentFieldOf(finder, draw);
  const lists: Lists = { steps: planned.map(({ step }) => step), where: [], under: {} };
  if (parent !== undefined)
    lists.where.push({ field: parent, op: "in", value: ofEachParent.map((row) => row[parent] ?? null) });
  for (const [name, value] of Object.entries(itemAt(planned, 0).toSay)) {
    const { field, op } = lookUp.binding().parameters[child("", name)] ?? {};
    if (field !== undefined && (op === ">=" || op === "<=") && isMoment(value)) {
      const days = rows.map((row) => `${row[field] as string}`.slice(0, 10)).sort();
      const day = shifted(itemAt(days, op === ">=" ? 0 : days.length - 1), (op === ">=" ? -2 : 2) * dayMs);
      lists.where.push({ field, op, value: day });
      for (const step of lists.steps) step.arguments = { ...step.arguments, [name]: day + value.slice(10) };
    } else if (field === undefined || field !== parent) lists.under[name] = value;
  }
  return lists;
}
