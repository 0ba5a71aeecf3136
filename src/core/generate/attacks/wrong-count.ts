import { isObject, type Json } from "../../base/json.js";
import type { Site } from "../../schema/sites.js";
import { longestList } from "../scalars.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

/** A number or a text made different by its index. An email address stays one. */
function varied(item: Json | undefined, index: number): Json | undefined {
  if (typeof item === "number") return item + 100 * index;
  return typeof item === "string" ? item.replace(/@|$/, `${index}$&`) : item;
}

/** A list of this length, with items as different as they can be made; none if it cannot be made. */
export function listsOfLength({ shape, name }: Site, length: number): Json[][] {
  if (length < 0 || length > longestList) return [];
  const itemSchema = shape.items && !shape.items.never ? shape.items : { at: shape.at };
  const usual = someValues(itemSchema, name, length);
  const list = Array.from({ length }, (_, index) => {
    const tupleItem = shape.prefixItems?.[index];
    const item = tupleItem ? someValues(tupleItem, name, 1)[0] : usual[index % usual.length];
    const isRepeat = index >= usual.length;
    return shape.uniqueItems && isRepeat ? varied(item, index) : item;
  });
  return list.every((item) => item !== undefined) ? [list] : [];
}

function objectsOfSize({ shape }: Site, size: number): Json[] {
  if (size < 0 || size > longestList) return [];
  const invented = Array.from({ length: size }, (_, index) => `field${index + 1}`);
  const candidates = new Set([...(shape.required ?? []), ...(shape.properties?.keys() ?? []), ...invented]);
  const keys = [...candidates].slice(0, size);
  const valueOf = (key: string): Json =>
    someValues(shape.properties?.get(key) ?? shape.additionalProperties ?? { at: "" }, key, 1)[0] ?? null;
  return [Object.fromEntries(keys.map((key) => [key, valueOf(key)]))];
}

export const wrongCount: Strategy = {
  name: "wrong-count",
  mutations(site) {
    const { minItems, maxItems, uniqueItems, minProperties, maxProperties } = site.shape;
    const mutations: Mutation[] = [];
    const add = (keyword: string, values: Json[]): void => {
      for (const value of values) {
        const isOpen = isObject(value) || keyword === "uniqueItems";
        mutations.push(isOpen ? { keyword, value, note: { open: true } } : { keyword, value });
      }
    };
    if (minItems) add("minItems", listsOfLength(site, minItems - 1));
    if (maxItems !== undefined) {
      add("maxItems", listsOfLength(site, maxItems + 1));
      add("maxItems", listsOfLength(site, maxItems + 2));
    }
    if (uniqueItems) {
      const lists = listsOfLength(site, Math.max(1, (minItems ?? 0) - 1));
      const withFirstItemTwice = lists.map((list) => [...list, ...list.slice(0, 1)]);
      add("uniqueItems", withFirstItemTwice);
    }
    if (minProperties) add("minProperties", objectsOfSize(site, minProperties - 1));
    if (maxProperties !== undefined) add("maxProperties", objectsOfSize(site, maxProperties + 1));
    return mutations;
  },
};
