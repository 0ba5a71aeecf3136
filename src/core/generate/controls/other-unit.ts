import { child } from "../../base/pointer.js";
import { unitOf } from "../../prose/meaning.js";
import { statedLayout } from "../../prose/moments.js";
import { isNumeric } from "../../schema/shapes.js";
import { descriptionOf } from "../../schema/sites.js";
import type { Mutation, Strategy } from "../strategy.js";

const larger = new Map<string, [unit: string, factor: number]>([
  ["milliseconds", ["seconds", 1000]],
  ["seconds", ["minutes", 60]],
  ["minutes", ["hours", 60]],
  ["hours", ["days", 24]],
  ["days", ["weeks", 7]],
  ["cents", ["US dollars", 100]],
  ["meters", ["kilometers", 1000]],
  ["grams", ["kilograms", 1000]],
]);

/** A control: a valid amount, said in a larger unit than the parameter's. */
export const otherUnit: Strategy = {
  name: "other-unit",
  mutations(site, tool) {
    const isAmount =
      isNumeric(site.shape) && !statedLayout(site.name, site.shape) && !/timestamp|epoch/i.test(site.name);
    const own = isAmount ? unitOf(site.name, descriptionOf(site)) : undefined;
    const [unit, factor] = larger.get(own ?? "") ?? [];
    if (!factor) return [];
    const currencies =
      own === "cents" ? [...(tool.schema.properties?.keys() ?? [])].filter((key) => /currency/i.test(key)) : [];
    const alongside = currencies.map((key): [string, string] => [child("", key), "USD"]);
    const amounts = own === "cents" ? [25, 140, 12.5] : [2, 3, 6];
    return amounts.map((amount): Mutation => ({
      value: amount * factor,
      note: { say: `${amount} ${unit}`, factor },
      alongside,
    }));
  },
};
