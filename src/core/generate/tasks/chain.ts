import { itemAt } from "../../base/item-at.js";
import type { Json } from "../../base/json.js";
import { shuffled } from "../random.js";
import { findersOf, type Finder } from "./finder.js";
import {
  firstLookUp,
  meantRow,
  missingIdsOf,
  searchedLinksOf,
  searchVariant,
  tableOf,
  type Draw,
  type Found,
  type Twin,
} from "./search.js";
import type { TaskStrategy } from "./strategy.js";

/** Each of three near twins has a record of the name that the user gives, so the wrong parent leads to a wrong row. */
function throughParent(ofParent: Finder, ofChild: Finder, draw: Draw): Found {
  const parentTwins = shuffled([0, 1, 2], draw.random).map((index): Twin => [index, index]);
  const parents = tableOf(ofParent, parentTwins, draw).table;
  const parent = meantRow(parents, parentTwins);
  const twins = parents.rows.flatMap(({ id }, index) => {
    const sameName: Twin = [0, id === parent.id ? 0 : index + 1, id];
    return shuffled<Twin>([sameName, [index + 1, 4, id]], draw.random);
  });
  const children = tableOf(ofChild, twins, draw, { taken: parents.rows.map(({ id }) => id) }).table;
  const given: [string, Json][] = [[ofParent.link.site.path, parent.id]];
  return {
    tables: [
      [ofParent, parents],
      [ofChild, children],
    ],
    lookUps: [firstLookUp(ofParent, parents, draw.stated), firstLookUp(ofChild, children, draw.stated, { given })],
    id: meantRow(children, twins).id,
    matches: 1,
  };
}

/** The look-up that yields the ID needs another ID first. Right is one call, with the last row's ID. */
export const chain: TaskStrategy = {
  name: "chain",
  weight: 2,
  variants: (tool, setting) =>
    searchedLinksOf(tool, setting)
      .flatMap((link) => findersOf(link, setting))
      .flatMap((ofChild) => {
        const missing = missingIdsOf(ofChild, setting);
        const finders = missing.length === 1 ? findersOf(itemAt(missing, 0), setting) : [];
        const ofParent = finders.find((finder) => missingIdsOf(finder, setting).length === 0);
        if (!ofParent) return [];
        return searchVariant("two-look-ups", ofChild.link, setting, (draw) => throughParent(ofParent, ofChild, draw));
      }),
};
