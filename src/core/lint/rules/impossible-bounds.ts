import { fits } from "../../generate/scalars.js";
import { allowedValues, type Schema } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { atSites, type LintRule } from "../rule.js";

function allowsNoNumber(shape: Schema): boolean {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = shape;
  const low = Math.max(minimum, exclusiveMinimum);
  const high = Math.min(maximum, exclusiveMaximum);
  const step = shape.multipleOf ?? (mainType(shape) === "integer" ? 1 : undefined);
  if (!step || !Number.isFinite(low)) {
    return low > high || (low === high && (low === exclusiveMinimum || high === exclusiveMaximum));
  }
  // The first multiple may be the exclusive bound itself, so the next is tried too. The rounding hides float errors.
  const first = Math.ceil(low / step - 1e-9) * step;
  const lowest = [first, first + step].map((value) => Number(value.toPrecision(12)));
  return !lowest.some((value) => value > exclusiveMinimum && value < exclusiveMaximum && value <= maximum);
}

function allowsNoSize(shape: Schema): boolean {
  const sizes = ["Length", "Items", "Properties"] as const;
  return sizes.some((size) => (shape[`min${size}`] ?? 0) > (shape[`max${size}`] ?? Infinity));
}

function allowsNoListedValue(shape: Schema): boolean {
  const values = allowedValues(shape);
  return values !== undefined && !values.some((value) => fits(shape, value, false));
}

export const impossibleBounds: LintRule = {
  id: "impossible-bounds",
  summary: "No value meets the constraints.",
  severity: "error",
  explains: ["range", "length", "enum"],
  check: atSites(({ shape }) => {
    const isImpossible = allowsNoNumber(shape) || allowsNoSize(shape) || allowsNoListedValue(shape);
    if (!isImpossible) return false;
    return {
      reason: "No value meets all its constraints, so every call that gives it is invalid.",
      change: "Correct the bounds, or the listed values.",
    };
  }),
};
