import type { Json } from "../../base/json.js";
import { memoized } from "../../base/memoized.js";
import { wordsOf } from "../../base/names.js";
import { child, nameAt } from "../../base/pointer.js";
import { dryRunField } from "../../domain/allowed.js";
import { isLookUp } from "../../domain/world.js";
import { mainType } from "../../schema/shapes.js";
import { parametersOf } from "../../schema/sites.js";
import { effectsOf } from "../../world/calls.js";
import type { World } from "../../world/world.js";
import type { Strategy } from "../strategy.js";

/**
 * What someone might wish that a call could do: a look-up, a call that acts, or one of the things that it is given. No
 * call is to keep a note, since a model could fairly leave that with another tool.
 */
// prettier-ignore
const extras: Record<"lookUp" | "action" | "item", [string, Json][]> = {
  lookUp: [["include_archived", true], ["include_history", true], ["language", "de"], ["output_format", "csv"]],
  action: [[nameAt(dryRunField), true], ["priority", "high"], ["notify_team", true]],
  item: [["remark", "Checked on Monday."], ["reference", "REF-410"], ["priority", "high"]],
};

/** What another tool has a parameter for is no surplus: a model could fairly do it with that one. */
const takenByActions = memoized(
  ({ tools }: World): Set<string> =>
    new Set(
      tools
        .filter((tool) => !effectsOf(tool).every(isLookUp))
        .flatMap((tool) => parametersOf(tool).map(({ name }) => name)),
    ),
);

export const surplusField: Strategy = {
  name: "surplus-field",
  mutations({ path, shape }, tool) {
    if (path !== "" && mainType(shape) !== "object") return [];
    const taken = new Set([...(shape.properties?.keys() ?? [])].flatMap(wordsOf));
    const wishes = extras[path !== "" ? "item" : effectsOf(tool).every(isLookUp) ? "lookUp" : "action"];
    const isElsewhere = (key: string): boolean => wishes === extras.action && takenByActions(tool.world).has(key);
    const fresh = wishes.filter(([key]) => !wordsOf(key).some((word) => taken.has(word)) && !isElsewhere(key));
    const oddKeys = shape.propertyNames ? ["Cost Center!", "x", "a_very_long_".repeat(8)] : [];
    return [
      ...fresh.map(([key, value]) => ({ keyword: "additionalProperties", path: child(path, key), value })),
      ...oddKeys.map((key) => ({ keyword: "propertyNames", path: child(path, key), value: "finance" })),
    ];
  },
};
