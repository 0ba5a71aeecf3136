import type { Schema } from "../schema/schema.js";
import { mainType } from "../schema/shapes.js";

/** Without the noise of binary fractions. */
export function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(12));
}

/** The smallest step that a person would take from a bound. */
export function stepOf(shape: Schema): number {
  const [low, high] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? shape.exclusiveMaximum];
  const narrow = mainType(shape) === "number" && (high ?? Infinity) - (low ?? -Infinity) <= 2;
  return shape.multipleOf ?? (narrow ? 0.1 : 1);
}

function rangeOf(shape: Schema): { low: number; high: number; step: number } {
  const step = shape.multipleOf ?? stepOf(shape);
  const [statedLow, statedHigh] = [shape.minimum ?? shape.exclusiveMinimum, shape.maximum ?? shape.exclusiveMaximum];
  const low = statedLow ?? Math.min(0, (statedHigh ?? 0) - 10 * step);
  return { low, high: statedHigh ?? low + 10 * step, step };
}

const quartersOf = (low: number, high: number): number[] =>
  [0.25, 0.5, 0.75].map((share) => low + (high - low) * share);

export function numbersWithin(shape: Schema): number[] {
  const { low, high, step } = rangeOf(shape);
  return quartersOf(low, high)
    .map((value) => rounded(Math.round(value / step) * step))
    .filter((value) => value > low && value < high);
}

export function boundsOf(shape: Schema): number[] {
  const { low, high, step } = rangeOf(shape);
  return [...quartersOf(low, high), low, high, Math.ceil(low / step) * step].map(rounded);
}
