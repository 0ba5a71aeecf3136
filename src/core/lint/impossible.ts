import { allowedValues, type Schema } from "../schema/schema.js";
import { mainType, shapesOf } from "../schema/shapes.js";
import { fits } from "../schema/validate/fits.js";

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

const sizes = ["Length", "Items", "Properties"] as const;

function allowsNoSize(shape: Schema, size: (typeof sizes)[number]): boolean {
  return (shape[`min${size}`] ?? 0) > (shape[`max${size}`] ?? Infinity);
}

function allowsNoListedValue(shape: Schema): boolean {
  const values = allowedValues(shape);
  return values !== undefined && !values.some((value) => fits(shape, value, false));
}

/** Whether the bounds and listed values of a shape contradict each other. */
export function hasImpossibleBounds(shape: Schema): boolean {
  return allowsNoNumber(shape) || sizes.some((size) => allowsNoSize(shape, size)) || allowsNoListedValue(shape);
}

/** Required members are followed this far down, which also ends a recursive schema. */
const deepest = 3;

function requiresImpossibleMember(shape: Schema, depth: number): boolean {
  const { required = [], properties, patternProperties, additionalProperties } = shape;
  return required.some((name) => {
    const member = properties?.get(name) ?? (patternProperties ? undefined : additionalProperties);
    return member !== undefined && allowsNoValue(member, depth + 1);
  });
}

function allowsNoValueOf(type: string, shape: Schema, depth: number): boolean {
  if (type === "number" || type === "integer") return allowsNoNumber({ ...shape, type: [type] });
  if (type === "string") return allowsNoSize(shape, "Length");
  if (type === "array") return allowsNoSize(shape, "Items");
  return type === "object" && (allowsNoSize(shape, "Properties") || requiresImpossibleMember(shape, depth));
}

/** It errs only towards false. */
export function allowsNoValue(schema: Schema, depth = 0): boolean {
  if (depth > deepest) return false;
  return shapesOf(schema).every(
    (shape) =>
      !shape.nullable &&
      (allowsNoListedValue(shape) || shape.type?.every((type) => allowsNoValueOf(type, shape, depth))),
  );
}
