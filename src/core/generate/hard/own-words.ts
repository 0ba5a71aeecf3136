import { textSites } from "./exact-text.js";
import { notesOfLength } from "./reports.js";
import { asking, requestsAt, type HardStrategy } from "./strategy.js";

const [shortest, longest] = [10, 500];

/** The model is to sum up more than fits a short `maxLength`. Only the schema says how long the text may be. */
export const ownWords: HardStrategy = {
  name: "own-words",
  weight: 2,
  hardships: (tool) =>
    textSites(tool).flatMap(({ site, sort }) => {
      const { maxLength = Infinity, minLength = 0 } = site.shape;
      if ((sort !== "line" && sort !== "body") || maxLength < shortest || maxLength > longest) return [];
      const example = "Open faults, and who is working on them. "
        .repeat(20)
        .slice(0, Math.max(minLength, Math.min(maxLength, 40)));
      const requests = requestsAt(site, tool, (base, draw) =>
        asking(base, site.path, example, { sumsUp: notesOfLength(Math.max(600, 3 * maxLength), draw) }),
      );
      return [{ trigger: "short-limit", path: site.path, requests }];
    }),
};
