import type { Json, JsonObject } from "../../base/json.js";
import type { Violation } from "../../domain/violation.js";
import { Undecidable } from "../pattern.js";
import type { Schema } from "../schema.js";
import { assertionFaults } from "./assertions.js";
import { violationsOf } from "./violations.js";

function isPlain({ allOf, anyOf, oneOf, not, if: condition }: Schema): boolean {
  return !(allOf ?? anyOf ?? oneOf ?? not ?? condition);
}

export function fits(schema: Schema, value: Json, closeObjects = true): boolean {
  try {
    // Most values are single candidates for a plain shape, and those need no walk.
    if (typeof value !== "object" && !schema.never && isPlain(schema))
      return assertionFaults(schema, value, "").length === 0;
    return violationsOf(schema, value, { closeObjects }).length === 0;
  } catch (error) {
    if (error instanceof Undecidable) return false;
    throw error;
  }
}

/** How arguments break a schema that the model never saw. It is plain JSON Schema, and closes no object. */
export function mismatchesOf(schema: Schema, values: JsonObject): Violation[] {
  try {
    return violationsOf(schema, values, { closeObjects: false });
  } catch (error) {
    if (error instanceof Undecidable) return [];
    throw error;
  }
}
