import { child } from "../../base/pointer.js";
import { isNumeric } from "../../schema/shapes.js";
import { descriptionOf } from "../../schema/sites.js";
import { unitOf } from "../../world/draft/meaning.js";
import { statedLayout } from "../../world/draft/moments.js";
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
    const unit = isAmount ? unitOf(site.name, descriptionOf(site)) : undefined;
    const conversion = unit && larger.get(unit);
    if (!conversion) return [];
    const [largerUnit, factor] = conversion;
    const isMoney = unit === "cents";
    // The request speaks of US dollars, so a currency that it names must agree.
    const currencyKeys = isMoney
      ? [...(tool.schema.properties?.keys() ?? [])].filter((key) => /currency/i.test(key))
      : [];
    const alongside = currencyKeys.map((key): [string, string] => [child("", key), "USD"]);
    const amounts = isMoney ? [25, 140, 12.5] : [2, 3, 6];
    return amounts.map((amount): Mutation => ({
      value: amount * factor,
      note: { say: `${amount} ${largerUnit}`, factor },
      alongside,
    }));
  },
};
