import { isObject, type Json } from "../../base/json.js";
import type { Site } from "../../schema/sites.js";
import { longestList } from "../scalars.js";
import type { Mutation, Strategy } from "../strategy.js";
import { someValues } from "../values.js";

/** A list of this length, with items as different as they can be made; none if it cannot be made. */
export function listsOfLength({ shape, name }: Site, length: number): Json[][] {
  if (length < 0 || length > longestList) return [];
  const usual = someValues(shape.items && !shape.items.never ? shape.items : { at: shape.at }, name, length);
  const list = Array.from({ length }, (_, index) => {
    const own = shape.prefixItems?.[index];
    const item = own ? someValues(own, name, 1)[0] : usual[index % usual.length];
    const mustDiffer = shape.uniqueItems && index >= usual.length;
    if (mustDiffer && typeof item === "number") return item + 100 * index;
    return mustDiffer && typeof item === "string" ? item.replace(/@|$/, `${index}$&`) : item;
  });
  return list.every((item) => item !== undefined) ? [list] : [];
}

function objectsOfSize({ shape }: Site, size: number): Json[] {
  if (size < 0 || size > longestList) return [];
  const invented = Array.from({ length: size }, (_, index) => `field${index + 1}`);
  const keys = [...new Set([...(shape.required ?? []), ...(shape.properties?.keys() ?? []), ...invented])].slice(
    0,
    size,
  );
  const valueOf = (key: string): Json =>
    someValues(shape.properties?.get(key) ?? shape.additionalProperties ?? { at: "" }, key, 1)[0] ?? null;
  return [Object.fromEntries(keys.map((key) => [key, valueOf(key)]))];
}

export const wrongCount: Strategy = {
  name: "wrong-count",
  mutations(site) {
    const { minItems, maxItems, uniqueItems, minProperties, maxProperties } = site.shape;
    const mutations = (keyword: string, values: Json[]): Mutation[] =>
      values.map((value) => ({
        keyword,
        value,
        ...((isObject(value) || keyword === "uniqueItems") && { note: { open: true } }),
      }));
    const all: Mutation[] = [];
    if (minItems) all.push(...mutations("minItems", listsOfLength(site, minItems - 1)));
    if (maxItems !== undefined)
      all.push(
        ...mutations(
          "maxItems",
          [1, 2].flatMap((more) => listsOfLength(site, maxItems + more)),
        ),
      );
    if (uniqueItems) {
      const lists = listsOfLength(site, Math.max(1, (minItems ?? 0) - 1));
      all.push(
        ...mutations(
          "uniqueItems",
          lists.map((list) => [...list, ...list.slice(0, 1)]),
        ),
      );
    }
    if (minProperties) all.push(...mutations("minProperties", objectsOfSize(site, minProperties - 1)));
    if (maxProperties !== undefined) all.push(...mutations("maxProperties", objectsOfSize(site, maxProperties + 1)));
    return all;
  },
};
