import { equal } from "../../base/json.js";
import { leavesOf, valueAt } from "../../base/pointer.js";
import { mainType } from "../../schema/shapes.js";
import { tables } from "../../world/stock/records.js";
import { valuesAt } from "../values.js";
import { askableSites, drawnFrom, requestsAt, type HardStrategy } from "./strategy.js";

/** The user asks, is asked to confirm, and corrects one value. Only a value that is right or wrong shows which was taken. */
export const changeOfMind: HardStrategy = {
  name: "change-of-mind",
  weight: 2,
  hardships: (tool) =>
    askableSites(tool)
      .filter(({ holder, path, name, shape }) => {
        const choosesMode = holder && tool.members(holder.site.shape, holder.site.path).modes[0]?.key === name;
        return (
          holder?.site.path === "" &&
          !choosesMode &&
          !/object|array/.test(mainType(shape) ?? "") &&
          /^(id|value)$/.test(tool.parameter(path).kind)
        );
      })
      .map((site) => ({
        trigger: "correction",
        path: site.path,
        requests: requestsAt(site, tool, (asked, draw) => {
          const taken = leavesOf(asked).map(([, value]) => value);
          const others = valuesAt(site, tool, 4).filter((value) => !taken.some((other) => equal(other, value)));
          const value = drawnFrom(others, draw);
          const bearsOnOthers = tables.some((table) => table.flat().includes(valueAt(asked, site.path) ?? null));
          return value === undefined || bearsOnOthers ? undefined : { asked, firstSaid: { path: site.path, value } };
        }),
      })),
};
