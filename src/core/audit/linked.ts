import { groupBy, type NonEmpty } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";

/** The items in groups, such that two which share a link are in one. The groups keep the order of their first items. */
export function linkedGroups<T>(items: T[], linksOfItem: (item: T) => unknown[]): NonEmpty<T>[] {
  const parents = items.map((_, index) => index);
  function rootOf(index: number): number {
    let root = index;
    while (parents[root] !== root) root = parents[root] = itemAt(parents, itemAt(parents, root));
    return root;
  }
  const firstWith = new Map<unknown, number>();
  for (const [index, item] of items.entries()) {
    for (const link of linksOfItem(item)) {
      const other = firstWith.get(link);
      if (other === undefined) firstWith.set(link, index);
      else parents[rootOf(index)] = rootOf(other);
    }
  }
  let next = 0;
  return groupBy(items, () => `${rootOf(next++)}`);
}
