import { anyIndex } from "../../base/pointer.js";
import { textSites } from "./exact-text.js";
import { notesOfLength } from "./reports.js";
import { asking, requestsAt, type HardStrategy } from "./strategy.js";

const lengths = [650, 2500, 8000];

/** A long text with the optional fields beside it, since some models let its markup swallow the next one. */
export const longText: HardStrategy = {
  name: "long-text",
  weight: 3,
  hardships: (tool) =>
    textSites(tool)
      .filter(
        ({ site, sort }) => (sort === "body" || sort === "file") && !tool.world.user && !tool.declaredValues(site.path),
      )
      // An item of a list, such as a line of an invoice, holds no report.
      .filter(({ site }) => anyIndex(site.path) === site.path || /content|body/i.test(site.name))
      // What an edit looks for stands in the file already.
      .filter(
        ({ site }) => tool.binding().parameters[anyIndex(site.path)]?.within === undefined && !/^old/i.test(site.name),
      )
      .flatMap(({ site }) => {
        const room = site.shape.maxLength ?? Infinity;
        const possible = new Set(lengths.map((length) => Math.min(length, room)).filter((length) => length >= 500));
        return [...possible].map((length) => ({
          trigger: `${length}-characters`,
          path: site.path,
          joins: true,
          requests: requestsAt(
            site,
            tool,
            (base, draw) => asking(base, site.path, notesOfLength(length, draw), { exact: true }),
            "all",
          ),
        }));
      }),
};
