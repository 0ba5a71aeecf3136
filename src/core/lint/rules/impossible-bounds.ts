import { fits } from "../../generate/scalars.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { atSites, type LintRule } from "../rule.js";

export const impossibleBounds: LintRule = {
  id: "impossible-bounds",
  summary: "No value meets the constraints.",
  severity: "error",
  explains: ["range", "length", "enum"],
  check: atSites(({ shape }) => {
    const {
      minimum = -Infinity,
      maximum = Infinity,
      exclusiveMinimum = -Infinity,
      exclusiveMaximum = Infinity,
    } = shape;
    const step = shape.multipleOf ?? (mainType(shape) === "integer" ? 1 : undefined);
    const [low, high] = [Math.max(minimum, exclusiveMinimum), Math.min(maximum, exclusiveMaximum)];
    const first = step ? Math.ceil(low / step - 1e-9) * step : low;
    const nearest =
      step && Number.isFinite(low) ? [first, first + step].map((value) => Number(value.toPrecision(12))) : [low];
    const noNumber =
      step && Number.isFinite(low)
        ? !nearest.some((value) => value > exclusiveMinimum && value < exclusiveMaximum && value <= maximum)
        : low > high || (low === high && (low === exclusiveMinimum || high === exclusiveMaximum));
    const crossed = (["Length", "Items", "Properties"] as const).some(
      (what) => (shape[`min${what}`] ?? 0) > (shape[`max${what}`] ?? Infinity),
    );
    const noMember = allowedValues(shape)?.every((value) => !fits(shape, value, false));
    return (
      Boolean(noNumber || crossed || noMember) && {
        reason: "No value meets all its constraints, so every call that gives it is invalid.",
        change: "Correct the bounds, or the listed values.",
      }
    );
  }),
};
