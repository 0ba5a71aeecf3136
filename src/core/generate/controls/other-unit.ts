import { isNumeric } from "../../schema/shapes.js";
import { parametersOf, type Site } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { conversionOf } from "../../world/units.js";
import type { WorldTool } from "../../world/world.js";
import type { Mutation, Strategy } from "../strategy.js";

/** A control: a valid amount, said in a larger unit than the parameter's. */
export const otherUnit: Strategy = {
  name: "other-unit",
  mutations({ path, shape, holder }, tool) {
    const conversion = holder && isNumeric(shape) ? conversionOf(tool.parameter(path).unit) : undefined;
    if (!conversion) return [];
    const { larger, factor, isMoney } = conversion;
    const currency = currencyOf(tool, path);
    // A currency that the call names must agree with the one that the request speaks of.
    const alongside = isMoney ? parametersOf(tool).filter(({ name }) => /currency/i.test(name)) : [];
    const inCase = ({ shape: own }: Site): string => (fits(own, currency) ? currency : currency.toLowerCase());
    const unit = isMoney && currency !== "USD" ? currency : larger;
    return (isMoney ? [25, 140, 12.5] : [2, 3, 6]).map((amount): Mutation => ({
      value: amount * factor,
      note: { say: `${amount} ${unit}`, factor },
      alongside: alongside.map((site) => [site.path, inCase(site)]),
    }));
  },
};

export function currencyOf(tool: WorldTool, path: string): string {
  return tool.parameter(path).currency ?? "USD";
}
