import type { Json } from "../../../base/json.js";
import { isMoment } from "../../../base/moments.js";
import { squash } from "../../../base/names.js";
import type { Condition } from "../../../domain/selection.js";
import type { Row } from "../../../domain/world.js";
import { anyOf, lastStep, type Category, type Scale } from "./crowd.js";

// The conditions of a selection, each with the way to make a row meet it or miss it.

export interface Test {
  condition: Condition;
  meeting(): Row;
  /** One that `isNear` misses as narrowly as is still plain. */
  missing(isNear: boolean): Row;
}

export function stepBetween(first: number, last: number, random: () => number): number {
  return first + Math.floor(random() * (last - first + 1));
}

/** The rows that are acted on keep the model's state, so that is the value asked for. */
export function categoryTest({ field, values }: Category, model: Row, random: () => number): Test {
  const value = model[field] ?? null;
  // "Lamp" could be taken to include "Lamp, grey".
  const isUnlike = (other: Json): boolean => {
    const [a, b] = [squash(`${value as string}`), squash(`${other as string}`)];
    return !a.includes(b) && !b.includes(a);
  };
  const others = values.filter(isUnlike);
  return {
    condition: { field, op: "==", value },
    meeting: () => ({ [field]: value }),
    missing: () => ({ [field]: others.length > 0 ? anyOf(others, random) : null }),
  };
}

/** No row comes nearer to a bound than this many steps. */
const margin = 2;

export function boundTest({ field, valueAt, fieldsAt }: Scale, random: () => number): Test {
  const [bound, side] = [stepBetween(0.3 * lastStep, 0.7 * lastStep, random), random() < 0.5 ? 1 : -1];
  const value = valueAt(bound);
  const on = (direction: number, isNear: boolean): Row => {
    const room = direction > 0 ? lastStep - bound : bound;
    return fieldsAt(bound + direction * stepBetween(margin, isNear ? margin + 2 : room, random));
  };
  return {
    condition: { field, op: side > 0 ? ">" : "<", value: isMoment(value) ? value.slice(0, 10) : value },
    meeting: () => on(side, random() < 0.3),
    missing: (isNear) => on(-side, isNear),
  };
}
