import { itemAt } from "../../base/item-at.js";
import { anyIndex } from "../../base/pointer.js";
import { isAlwaysRequired, type Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import { shuffled } from "../random.js";
import { namesAvailable } from "./find-then-act.js";
import { findersFor, findersOf, neededKeysOf, type Finder } from "./finder.js";
import { lookUpFor } from "./look-up.js";
import { searchVariant, type Found } from "./search.js";
import type { TaskStrategy } from "./strategy.js";
import { twinsFor, type Draw, type Twin } from "./twins.js";

/** Each of three near twins has a row of the name that the user gives, so the wrong parent leads to a wrong row. */
function throughParent(ofParent: Finder, ofChild: Finder, field: string, draw: Draw): Found | undefined {
  const parentTwins = shuffled([0, 1, 2].slice(0, namesAvailable(ofParent)), draw.random).map((index): Twin => [
    index,
    index,
  ]);
  const parents = twinsFor(ofParent, parentTwins, draw);
  if (!parents) return undefined;
  const ids = parents.rows.map((row) => row[ofParent.record.id] ?? null);
  const twins = parents.rows.flatMap((row, index) => {
    const parent = { [field]: itemAt(ids, index) };
    const other = 1 + (index % Math.max(1, namesAvailable(ofChild) - 1));
    return shuffled<Twin>(
      [
        [0, row === parents.meant ? 0 : index + 1, parent],
        [other, 4, parent],
      ],
      draw.random,
    );
  });
  const children = twinsFor(ofChild, twins, draw, { taken: ids });
  if (!children) return undefined;
  return {
    tables: [
      [ofParent, parents],
      [ofChild, children],
    ],
    lookUps: [
      lookUpFor(ofParent, parents.meant, draw),
      lookUpFor(ofChild, children.meant, draw, { known: [ofParent.key.path] }),
    ],
    matches: 1,
  };
}

/** The IDs that a look-up must be given, and that the tool's own call does not hold. */
function missingKeysOf({ lookUp, tool }: Finder): Site[] {
  const refOf = (own: WorldTool, { path }: Site): string | undefined => own.binding().parameters[anyIndex(path)]?.ref;
  const held = [...neededKeysOf(tool).map((key) => refOf(tool, key)), tool.world.user?.record];
  return neededKeysOf(lookUp).filter((key) => isAlwaysRequired(key) && !held.includes(refOf(lookUp, key)));
}

/** The look-up that yields the ID needs another ID first. Right is one call, with the last row's ID. */
export const chain: TaskStrategy = {
  name: "chain",
  weight: 2,
  levels: [2],
  needs: "a look-up that needs an ID which another look-up gives",
  variants: (tool) =>
    findersFor(tool)
      .flat()
      .flatMap((ofChild) => {
        const [key, other] = missingKeysOf(ofChild);
        const field = key && (ofChild.through?.link ?? ofChild.lookUp.binding().parameters[key.path]?.field);
        const ofParent =
          key && !other
            ? findersOf(ofChild.lookUp, key).find((finder) => missingKeysOf({ ...finder, tool }).length === 0)
            : undefined;
        if (!ofParent || field === undefined || ofChild.picksOne || ofParent.through) return [];
        return searchVariant("two-look-ups", ofChild, (draw) => throughParent(ofParent, ofChild, field, draw));
      }),
};
