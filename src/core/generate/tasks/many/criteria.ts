import type { Json } from "../../../base/json.js";
import { dayMs, instantOf, isMoment } from "../../../base/moments.js";
import type { Condition, Criteria } from "../../../domain/selection.js";
import type { Row } from "../../../domain/world.js";
import { isSameId } from "../../../world/ids.js";

// The answer to a selection is computed from its rows.

const rankOf = (value: Json | undefined, now?: string): number =>
  isMoment(value) ? instantOf(value, now) : Number(value);

/** A moment is held against a bound by its day. */
const dayOrNumberOf = (value: Json | undefined): number =>
  isMoment(value) ? Date.parse(value.slice(0, 10)) : Number(value);

export function meets(row: Row, { field, op, value }: Condition): boolean {
  if (op === "==" || op === "in") return [value].flat().some((own) => isSameId(own, row[field]));
  const order = dayOrNumberOf(row[field]) - dayOrNumberOf(value);
  return { "<": order < 0, ">": order > 0, "<=": order <= 0, ">=": order >= 0 }[op];
}

/** Whether "over" or "before" could be read to take this row in. In another zone, a moment may fall on the next day. */
function isOnBound(row: Row, { field, op, value }: Condition): boolean {
  const distance = Math.abs(dayOrNumberOf(row[field]) - dayOrNumberOf(value));
  return (op === "<" || op === ">") && distance <= (isMoment(value) ? dayMs : 0);
}

/** The rows that fit, the best first. */
export function fittingRows(rows: Row[], { where, except = [], best }: Criteria, id: string, now?: string): Row[] {
  const fitting = rows.filter(
    (row) => where.every((condition) => meets(row, condition)) && !except.some((own) => isSameId(own, row[id])),
  );
  if (!best) return fitting;
  const sign = best.end === "lowest" ? 1 : -1;
  return fitting.sort((a, b) => sign * (rankOf(a[best.field], now) - rankOf(b[best.field], now)));
}

/** The rows that the user means. There are none where that could be read in two ways: at a tie, or on a bound. */
export function selectedRows(rows: Row[], criteria: Criteria, id: string, now?: string): Row[] | undefined {
  const { where, best } = criteria;
  if (rows.some((row) => where.some((condition) => isOnBound(row, condition)))) return undefined;
  const fitting = fittingRows(rows, criteria, id, now);
  if (!best) return fitting;
  const [last, next] = [fitting[best.count - 1], fitting[best.count]];
  const isTie = next && rankOf(last?.[best.field], now) === rankOf(next[best.field], now);
  return last && !isTie ? fitting.slice(0, best.count) : undefined;
}
