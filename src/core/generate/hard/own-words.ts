import { valueAt } from "../../base/pointer.js";
import { textSites } from "./exact-text.js";
import { atLength } from "./reports.js";
import { asking, requestsAt, type HardStrategy } from "./strategy.js";

const [shortest, longest] = [10, 500];

/** The model is to sum up more than fits a short `maxLength`. Only the schema says how long the text may be. */
export const ownWords: HardStrategy = {
  name: "own-words",
  weight: 2,
  hardships: (tool) =>
    textSites(tool).flatMap(({ site, sort }) => {
      const { maxLength = Infinity } = site.shape;
      const isProse = /^(line|remark|body)$/.test(sort) && tool.parameter(site.path).kind !== "query";
      if (!isProse || maxLength < shortest || maxLength > longest) return [];
      const requests = requestsAt(site, tool, (base, draw) => {
        const gist = valueAt(base, site.path) ?? "";
        return asking(base, site.path, gist, {
          sumsUp: atLength(`${gist as string}`, Math.max(600, 3 * maxLength), draw),
        });
      });
      return [{ trigger: "short-limit", path: site.path, requests }];
    }),
};
