import { isObject, type JsonObject } from "../../base/json.js";
import { child, parentOf, valueAt, withValueAt } from "../../base/pointer.js";
import { descriptionOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { fits } from "../../schema/validate/fits.js";
import { textSortOf, type TextSort } from "../../world/draft/text-sort.js";
import { askableSites, asking, requestsAt, type HardStrategy } from "./strategy.js";
import { trickyTexts, withNumber } from "./tricky-texts.js";

/** The places of a tool that take free text, each with its sort. */
export function textSites(tool: Tool): { site: Site; sort: TextSort }[] {
  return askableSites(tool).flatMap((site) => {
    const sort = textSortOf(site.name, site.shape, descriptionOf(site), tool.name);
    return sort ? [{ site, sort }] : [];
  });
}

/** The file that is named beside a text gets the ending that suits the text. */
function withFileEnding(base: JsonObject, path: string, ending: string): JsonObject {
  const holder = valueAt(base, parentOf(path));
  return Object.entries(isObject(holder) ? holder : {}).reduce((asked, [key, value]) => {
    const isFile = typeof value === "string" && /path|file|key/i.test(key) && /\.(md|txt|py)$/.test(value);
    return isFile ? withValueAt(asked, child(parentOf(path), key), value.replace(/\w+$/, ending)) : asked;
  }, base);
}

/** A text that suits its field, and must arrive as it is. */
export const exactText: HardStrategy = {
  name: "exact-text",
  weight: 8,
  hardships: (tool) =>
    textSites(tool).flatMap(({ site, sort }) =>
      trickyTexts
        .filter(({ sorts, text }) => sorts.includes(sort) && fits(site.shape, withNumber(text, 10)))
        .map(({ trigger, text, ending = "txt" }) => ({
          trigger,
          path: site.path,
          joins: sort === "line" || sort === "body" || sort === "file",
          requests: requestsAt(site, tool, (base, draw) => {
            const beside = sort === "file" ? withFileEnding(base, site.path, ending) : base;
            return asking(beside, site.path, withNumber(text, draw), { exact: true });
          }),
        })),
    ),
};
