import { itemAt } from "../../base/item-at.js";
import { equal, type Json, type JsonObject } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { Step } from "../../domain/task.js";
import type { Row } from "../../domain/world.js";
import { mainType } from "../../schema/shapes.js";
import { isAlwaysRequired, parametersOf, type Site } from "../../schema/sites.js";
import { fits } from "../../schema/validate/fits.js";
import { leastArgumentsOf } from "../prerequisites.js";
import type { Finder } from "./finder.js";
import type { Draw } from "./twins.js";

export interface PlannedLookUp {
  step: Step;
  /** The arguments that the request does not hold, and that the user must therefore give. */
  toSay: JsonObject;
}

/** What a row says for one parameter of a look-up, in the form that the parameter takes. */
function valueOfRow(site: Site, row: Row, { lookUp, through }: Finder): Json | undefined {
  const { ref, field = ref === through?.record.name ? through?.link : undefined } =
    lookUp.binding().parameters[site.path] ?? {};
  const [value] = field === undefined ? [] : [row[field] ?? []].flat();
  return value === undefined
    ? undefined
    : [value, `${value as string}`, `${value as string}`.slice(0, 10), Number(value)].find((form) =>
        fits(site.schema, form),
      );
}

/** The look-up with which a careful model starts. It searches for the name, unless it `browses`. `known` are paths that an earlier one fills. */
export function lookUpFor(
  finder: Finder,
  row: Row,
  { stated, user }: Draw,
  { browses = false, known = [] as string[] } = {},
): PlannedLookUp {
  const { lookUp, naming, chosenBy } = finder;
  const least = leastArgumentsOf(lookUp);
  const given = new Map(leavesOf(stated).map(([path, value]) => [squash(nameAt(path)), value]));
  const planned: PlannedLookUp = { step: { tool: lookUp.name, arguments: {} }, toSay: {} };
  const put = (path: string, value: Json): void =>
    void (planned.step.arguments = withValueAt(planned.step.arguments, path, value));
  let searches = !browses;
  for (const site of parametersOf(lookUp)) {
    const { ref, field, op } = lookUp.binding().parameters[site.path] ?? {};
    const isNeeded = isAlwaysRequired(site);
    const ofName = field !== undefined && naming.includes(field) ? valueOfRow(site, row, finder) : undefined;
    const query =
      lookUp.parameter(site.path).kind === "query" && !field
        ? `${[row[itemAt(naming, 0)]].flat()[0] as string}`
        : undefined;
    if (mainType(site.shape) === "object") {
      if (isNeeded) put(site.path, valueAt(least, site.path) ?? {});
    } else if ((ofName ?? query) !== undefined) {
      if (isNeeded || (searches && !op)) put(site.path, ofName ?? query ?? null);
      searches &&= op !== undefined;
    } else if (site.path !== lookUp.facts.by) {
      const ofRequest = given.get(squash(site.name));
      const value = valueOfRow(site, row, finder) ?? ofRequest ?? valueAt(least, site.path);
      // A value of the request says where to look, even if the look-up can do without it.
      const saysWhere =
        ofRequest !== undefined && equal(value, ofRequest) && (ref !== undefined || field === undefined);
      if (value === undefined || !(isNeeded || saysWhere || known.includes(site.path))) continue;
      put(site.path, value);
      const isKnown =
        known.includes(site.path) || [...given.values()].includes(value) || (ref !== undefined && ref === user?.record);
      if (!isKnown) planned.toSay[site.name] = value;
    }
  }
  for (const [path, value] of leavesOf(chosenBy)) if (path !== "") put(path, value);
  return planned;
}
