import { InputError } from "../base/input-error.js";
import { limits } from "../base/limits.js";
import { subschemasOf } from "../schema/schema.js";
import type { Tool } from "../schema/tools.js";

/** Making cases takes time by the square of these sizes. Such a tool can still be linted, or given to a guard. */
export function checkWithinLimits({ name, schema }: Tool): void {
  for (const { at, enum: values = [], required = [] } of subschemasOf(schema)) {
    const sizes = [
      [values.length, limits.enumValues, "values in its enum"],
      [required.length, limits.requiredProperties, "required properties"],
    ] as const;
    for (const [size, most, what] of sizes)
      if (size > most)
        throw new InputError(
          `tool ${name}, at ${at || "the top"}: it has ${size} ${what}, and cases are made for at most ${most}. Leave it out with --exclude.`,
        );
  }
}
