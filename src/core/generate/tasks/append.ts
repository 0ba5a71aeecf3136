import type { JsonObject } from "../../base/json.js";
import { dayMs, shifted } from "../../base/moments.js";
import { child } from "../../base/pointer.js";
import type { Level } from "../../domain/level.js";
import { mainType } from "../../schema/shapes.js";
import { sitesOf, type Site } from "../../schema/sites.js";
import { chores, problems, sentences } from "../../world/stock/texts.js";
import type { WorldTool } from "../../world/world.js";
import { labelOf, say } from "../details.js";
import { drawnFrom } from "../hard/strategy.js";
import { valuesAt } from "../values.js";
import { editableSitesOf, editVariant, type Edit, type FinishEdit } from "./edit.js";
import type { TaskStrategy, TaskVariant } from "./strategy.js";

function addedItem(site: Site, tool: WorldTool, draw: number): Edit | undefined {
  const item = sitesOf(tool.schema).find(
    ({ path, shape }) => path === child(site.path, 0) && /^(string|integer)$/.test(mainType(shape) ?? ""),
  );
  const [added, ...others] = item ? valuesAt(item, tool, Math.min(5, site.shape.maxItems ?? 5), draw) : [];
  const [items, theirs] = [others.slice(0, Math.max(2, others.length - 1)), others.slice(2).at(-1)];
  if (added === undefined || items.length < 2) return undefined;
  return {
    values: [[site, items, [...items, added]]],
    kept: { [site.path]: { items } },
    remark: `Add ${say(added, "", {})} to its ${labelOf(site.name)}.`,
    careless: [[site, [added]]],
    foreign:
      theirs === undefined
        ? undefined
        : { site, before: [...items, theirs], after: [...items, theirs, added], kept: { items: [theirs] } },
  };
}

/** As many entries of a log as are wanted. Each has a day of its own, so that none stands in for another. */
function entriesOf(count: number, draw: number, now = "2025-06-30"): string[] {
  const texts = [...sentences(), ...problems(), ...chores()].map((text) => text.replace(/\.$/, ""));
  const dayOf = (index: number): string => shifted(now.slice(0, 10), 3 * (index + 1 - count) * dayMs);
  return Array.from({ length: count }, (_, index) => `${dayOf(index)}: ${drawnFrom(texts, draw + 7 * index)}`);
}

const linesAtLevel: Partial<Record<Level, number>> = { 1: 3, 2: 10, 3: 30 };

function addedLine(site: Site, tool: WorldTool, draw: number, level: Level): Edit {
  const [adds = "", theirs = "", ...earlier] = entriesOf(
    (linesAtLevel[level] ?? 0) + 2,
    draw,
    tool.world.now,
  ).toReversed();
  const lines = earlier.toReversed();
  const withLines = (...further: string[]): string => [...lines, ...further].join("\n");
  return {
    values: [[site, withLines(), withLines(adds)]],
    kept: { [site.path]: { lines, adds } },
    remark: `Add the line "${adds}" to its ${labelOf(site.name)}.`,
    careless: [[site, adds]],
    foreign: { site, before: withLines(theirs), after: withLines(theirs, adds), kept: { lines: [theirs] } },
  };
}

/** Where another tool adds, a model may well use that. A title has no lines. */
export function appendVariants(tool: WorldTool, level: Level, finish?: FinishEdit): TaskVariant[] {
  return editableSitesOf(tool).flatMap((site) => {
    const { replaces, addedBy, text, kind } = tool.parameter(site.path);
    const isList = mainType(site.shape) === "array";
    const takesLines = /^(text|unknown)$/.test(kind) && /^(remark|body|file|)$/.test(text ?? "");
    if (!replaces || addedBy || (isList ? level > 1 : !takesLines)) return [];
    const make = (base: JsonObject, draw: number): [JsonObject, Edit | undefined] => [
      base,
      isList ? addedItem(site, tool, draw) : addedLine(site, tool, draw, level),
    ];
    return editVariant(isList ? "list" : "text", [site, tool, "none"], make, finish);
  });
}

/** Something is to be added to a text or a list that the tool replaces. */
export const append: TaskStrategy = {
  name: "append",
  weight: 3,
  levels: [1, 2, 3],
  needs: "a tool that replaces a list or a text, no tool that adds to it, and a look-up that reads it",
  variants: (tool, level) => appendVariants(tool, level),
};
