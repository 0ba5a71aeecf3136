import fc from "fast-check";
import type { JsonObject } from "../../base/json.js";
import { isIdName, wordsOf } from "../../base/names.js";
import { allowedValues } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import type { Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { choicesFor } from "../../world/draft/values/choices.js";
import { argumentsThrough } from "../values.js";
import { askableSites, type HardRequest, type HardStrategy } from "./strategy.js";

const counts: [trigger: string, fewest: number, most: number][] = [
  ["few-calls", 2, 3],
  ["some-calls", 4, 7],
  ["many-calls", 8, 12],
];

/** Each of these calls depends on the state that the one before has left. */
const isSequential = /^(browser|page|terminal|session)\b|\b(connect|use|switch|navigate|select|login|wait|configure)\b/;

/** The required parameter that tells one call from another. An ID does that best, and then a name. */
function identifyingSite(tool: Tool): Site | undefined {
  const candidates = askableSites(tool).filter(({ holder, required, name, shape }) => {
    const namesSomething =
      mainType(shape) === "string" || (/integer|number/.test(mainType(shape) ?? "") && /id$|number$/i.test(name));
    if (holder?.site.path !== "" || !required || !namesSomething || allowedValues(shape)) return false;
    const isGiven = (tool.values?.[`/${name}`] ?? shape.pattern) !== undefined;
    return isGiven || !choicesFor(shape, name, { tool: tool.name }).isGuess;
  });
  const isNamed = (pattern: RegExp): Site | undefined => candidates.find(({ name }) => pattern.test(name));
  return (
    candidates.findLast(({ name }) => isIdName(name)) ??
    isNamed(/number|name|path|title|key|email|city|location|query|url/i) ??
    candidates[0]
  );
}

function requestOf(drawn: JsonObject[], key: string, count: number, fewest: number): HardRequest | undefined {
  const different = [...new Map(drawn.map((values) => [values[key], values])).values()].slice(0, count);
  const [asked, ...further] = different;
  return asked && different.length >= fewest ? { asked, further } : undefined;
}

/** Two to twelve calls to one tool, each about another record. */
export const severalCalls: HardStrategy = {
  name: "several-calls",
  weight: 3,
  hardships(tool) {
    const site = isSequential.test(wordsOf(tool.name).join(" ")) ? undefined : identifyingSite(tool);
    if (!site) return [];
    return counts.map(([trigger, fewest, most]) => ({
      trigger,
      requests() {
        const bases = argumentsThrough(site, tool, "none");
        const drawn = bases && fc.array(bases, { minLength: 2 * most, maxLength: 2 * most });
        return (
          drawn &&
          fc
            .tuple(drawn, fc.integer({ min: fewest, max: most }))
            .map(([all, count]) => requestOf(all, site.name, count, fewest))
        );
      },
    }));
  },
};
