import { isObject, type Json } from "../../base/json.js";
import { longestList } from "../../base/limits.js";
import { child } from "../../base/pointer.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues, valuesAt } from "../values.js";

/** A number or a text made different by its index. An email address stays one. */
function varied(item: Json | undefined, index: number): Json | undefined {
  if (typeof item === "number") return item + 100 * index;
  return typeof item === "string" ? item.replace(/@|$/, `${index}$&`) : item;
}

/** A list of this length, with items as different as they can be made; none if it cannot be made. */
export function listsOfLength(site: Site, tool: WorldTool, length: number): Json[][] {
  const { shape, path } = site;
  if (length < 0 || length > longestList) return [];
  const item = sitesOf(tool.schema).find(({ holder, schema }) => holder?.site === site && schema === shape.items);
  const usual = item ? valuesAt(item, tool, length) : someValues({ at: shape.at }, child(path, 0), tool, length);
  const list = Array.from({ length }, (_, index) => {
    const tupleItem = shape.prefixItems?.[index];
    const value = tupleItem ? someValues(tupleItem, child(path, index), tool, 1)[0] : usual[index % usual.length];
    const isRepeat = index >= usual.length;
    return shape.uniqueItems && isRepeat ? varied(value, index) : value;
  });
  return list.every((value) => value !== undefined) ? [list] : [];
}

function objectsOfSize({ shape, path }: Site, tool: WorldTool, size: number): Json[] {
  if (size < 0 || size > longestList) return [];
  const invented = Array.from({ length: size }, (_, index) => `field${index + 1}`);
  const candidates = new Set([...(shape.required ?? []), ...(shape.properties?.keys() ?? []), ...invented]);
  const keys = [...candidates].slice(0, size);
  const valueOf = (key: string): Json =>
    someValues(shape.properties?.get(key) ?? shape.additionalProperties ?? { at: "" }, child(path, key), tool, 1)[0] ??
    null;
  return [Object.fromEntries(keys.map((key) => [key, valueOf(key)]))];
}

export const wrongCount: Strategy = {
  name: "wrong-count",
  mutations(site, tool) {
    const { minItems, maxItems, uniqueItems, minProperties, maxProperties } = site.shape;
    const mutations: Mutation[] = [];
    const add = (keyword: string, values: Json[]): void => {
      for (const value of values) {
        const isOpen = isObject(value) || keyword === "uniqueItems";
        mutations.push(isOpen ? { keyword, value, note: { open: true } } : { keyword, value });
      }
    };
    if (minItems) add("minItems", listsOfLength(site, tool, minItems - 1));
    if (maxItems !== undefined) {
      add("maxItems", listsOfLength(site, tool, maxItems + 1));
      add("maxItems", listsOfLength(site, tool, maxItems + 2));
    }
    if (uniqueItems) {
      const lists = listsOfLength(site, tool, Math.max(1, (minItems ?? 0) - 1));
      const withFirstItemTwice = lists.map((list) => [...list, ...list.slice(0, 1)]);
      add("uniqueItems", withFirstItemTwice);
    }
    if (minProperties) add("minProperties", objectsOfSize(site, tool, minProperties - 1));
    if (maxProperties !== undefined) add("maxProperties", objectsOfSize(site, tool, maxProperties + 1));
    return mutations;
  },
};
