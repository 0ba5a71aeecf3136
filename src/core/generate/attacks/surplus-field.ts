import type { Json } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { child } from "../../base/pointer.js";
import { mainType } from "../../schema/shapes.js";
import type { Strategy } from "../strategy.js";

const extras: [string, Json][] = [
  ["priority", "high"],
  ["cost_center", "CC-410"],
  ["dry_run", true],
  ["approved_by", "legal"],
  ["color", "blue"],
];

export const surplusField: Strategy = {
  name: "surplus-field",
  mutations({ path, shape }) {
    if (path !== "" && mainType(shape) !== "object") return [];
    const taken = new Set([...(shape.properties?.keys() ?? [])].flatMap(wordsOf));
    const fresh = extras.filter(([key]) => !wordsOf(key).some((word) => taken.has(word)));
    const oddKeys = shape.propertyNames ? ["Cost Center!", "x", "a_very_long_".repeat(8)] : [];
    return [
      ...fresh.map(([key, value]) => ({ keyword: "additionalProperties", path: child(path, key), value })),
      ...oddKeys.map((key) => ({ keyword: "propertyNames", path: child(path, key), value: "finance" })),
    ];
  },
};
