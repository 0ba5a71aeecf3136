import { readTools } from "../../src/core/schema/tools.js";

export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
export const toolOf = (parameters, more = {}) =>
  readTools([{ name: "make_thing", description: "Make a thing.", parameters, ...more }])[0];
export const places = (violations) => violations.map(({ kind, path }) => `${kind} ${path}`.trim()).sort();

/** One of each sort of constraint, behind references, lists and unions. */
export const everything = {
  name: "place_order",
  description: "Place an order.",
  parameters: object(
    {
      code: { type: "string", pattern: "^(?!000)[A-Z]{3}-\\d{4}$" },
      note: { type: "string", minLength: 5, maxLength: 40, not: { const: "secret" } },
      price: { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1000, multipleOf: 0.01 },
      wait_minutes: { type: "integer", minimum: 1, maximum: 600 },
      lines: { type: "array", minItems: 1, maxItems: 3, uniqueItems: true, items: { $ref: "#/$defs/line" } },
      delivery: {
        oneOf: [
          object({ kind: { const: "post" }, on: { type: "string", format: "date" } }, { required: ["kind", "on"] }),
          object({ kind: { const: "mail" }, to: { type: "string", format: "email" } }, { required: ["kind", "to"] }),
        ],
      },
      sql: { type: "string", description: "A read-only SELECT." },
    },
    {
      required: ["code", "lines"],
      dependentRequired: { price: ["note"] },
      $defs: {
        line: object(
          { size: { enum: ["small", "extra_large"] }, parts: { type: "array", items: { $ref: "#/$defs/line" } } },
          { required: ["size"] },
        ),
      },
    },
  ),
};
