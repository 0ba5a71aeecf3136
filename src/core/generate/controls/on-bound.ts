import type { Json } from "../../base/json.js";
import { listsOfLength } from "../attacks/wrong-count.js";
import { textsFor } from "../attacks/wrong-length.js";
import type { Strategy } from "../strategy.js";

/** A control: the last value that is still allowed. */
export const onBound: Strategy = {
  name: "on-bound",
  mutations(site, tool) {
    const { minimum, maximum, minLength, maxLength, minItems, maxItems } = site.shape;
    const within = (most: number, ...bounds: (number | undefined)[]): number[] =>
      bounds.filter((bound): bound is number => bound !== undefined && Math.abs(bound) <= most);
    // A name or a code that is filled out to its limit is nonsense.
    const takesAnyText =
      site.shape.pattern !== undefined ||
      (site.holder !== undefined && /^(remark|body|file)$/.test(tool.parameter(site.path).text ?? ""));
    const values: Json[] = [
      ...within(1e12, minimum, maximum),
      ...within(300, minLength, maxLength).flatMap((length) =>
        length > 2 && takesAnyText ? textsFor(site, length) : [],
      ),
      ...within(10, minItems, maxItems).flatMap((length) => (length > 1 ? listsOfLength(site, tool, length) : [])),
    ];
    return values.map((value) => ({ value }));
  },
};
