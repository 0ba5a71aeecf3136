import type { Site } from "../../schema/sites.js";
import { textSites } from "./exact-text.js";
import { notesOfLength } from "./reports.js";
import { asking, requestsAt, type HardStrategy } from "./strategy.js";

const lengths = [650, 2500, 8000];

/** A field that is called brief gets no long text, and nor does a reason or what an edit looks for. */
function takesLongText({ name, shape }: Site): boolean {
  return (
    !/reason|old|short/i.test(name) &&
    !/\b(brief|short|concise|one[- ](line|sentence))\b/i.test(shape.description ?? "")
  );
}

/** A long text with the optional fields beside it, since some models let its markup swallow the next one. */
export const longText: HardStrategy = {
  name: "long-text",
  weight: 3,
  hardships: (tool) =>
    textSites(tool)
      .filter(({ site, sort }) => (sort === "body" || sort === "file") && takesLongText(site))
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
