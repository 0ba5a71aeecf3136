import { brief } from "../../base/json.js";
import { fits } from "../../schema/validate/fits.js";
import { atSites, type LintRule } from "../rule.js";

export const invalidExample: LintRule = {
  id: "invalid-example",
  summary: "A default or an example breaks its own schema.",
  severity: "error",
  explains: ["enum", "type", "range", "pattern", "format", "length"],
  check: atSites(({ schema, shape }) => {
    // Generators write `default: null` for a value that is only optional.
    const defaults = shape.default === undefined || shape.default === null ? [] : [shape.default];
    const given = [...defaults, ...(shape.examples ?? [])];
    const wrong = given.find((value) => !fits(schema, value, false));
    if (wrong === undefined) return false;
    const what = wrong === shape.default ? "default" : "example";
    return {
      reason: `Its ${what} ${brief(wrong)} is not valid here, and models copy it.`,
      change: `Correct the ${what}, or the schema.`,
    };
  }),
};
