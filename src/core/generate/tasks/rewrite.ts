import { itemAt } from "../../base/item-at.js";
import { equal, type Json, type JsonObject } from "../../base/json.js";
import { valueAt, withValueAt } from "../../base/pointer.js";
import { mainType } from "../../schema/shapes.js";
import { parametersOf, type Site } from "../../schema/sites.js";
import type { WorldTool } from "../../world/world.js";
import { labelOf, say } from "../details.js";
import { drawnFrom, topSites } from "../hard/strategy.js";
import { valuesAt } from "../values.js";
import { editableSitesOf, editVariant, replacesWholeRow, type Edit, type FinishEdit } from "./edit.js";
import type { TaskStrategy, TaskVariant } from "./strategy.js";

const settings = ["# Worker settings", "queue = exports", "timeout = 30", "retries = 2", "log_level = warn"];
const lineEdits: [line: number, to: string][] = [
  [2, "timeout = 60"],
  [3, "retries = 5"],
  [4, "log_level = debug"],
];

function changedLine(site: Site, draw: number): Edit {
  const [line, to] = itemAt(lineEdits, draw % lineEdits.length);
  return {
    values: [[site, settings.join("\n"), settings.with(line, to).join("\n")]],
    kept: { [site.path]: { lines: settings.toSpliced(line, 1) } },
    remark: `In its ${labelOf(site.name)}, change the line "${settings[line]}" to "${to}".`,
    careless: [[site, to]],
  };
}

function changedField(fields: Site[], base: JsonObject, tool: WorldTool, draw: number): Edit | undefined {
  const filled = fields.flatMap((site): [Site, Json][] => {
    const value = valueAt(base, site.path);
    return value === undefined ? [] : [[site, value]];
  });
  const [changed, to] =
    drawnFrom(
      filled.filter(([, value]) => typeof value === "string"),
      draw,
    ) ?? [];
  const from = changed && valuesAt(changed, tool, 3, draw).find((value) => !equal(value, to));
  if (!changed || to === undefined || from === undefined || filled.length < 2) return undefined;
  const others = filled.filter(([site]) => site !== changed);
  const [other, held] = others.find(([, value]) => typeof value === "string") ?? [];
  const theirs = other && valuesAt(other, tool, 3, draw).find((value) => !equal(value, held));
  return {
    values: filled.map(([site, value]) => [site, site === changed ? from : value, value]),
    kept: Object.fromEntries(others.map(([site, value]) => [site.path, { value }])),
    remark: `Change its ${labelOf(changed.name)} to ${say(to, "", {})}.`,
    // What is required cannot be left out, so a model that has not read it makes it up.
    careless: others.map(([site, value]) => [
      site,
      site.required ? valuesAt(site, tool, 3, draw).find((own) => !equal(own, value)) : undefined,
    ]),
    foreign:
      other && theirs !== undefined
        ? { site: other, before: theirs, after: theirs, kept: { value: theirs } }
        : undefined,
  };
}

export function wholeRowVariants(tool: WorldTool, finish?: FinishEdit): TaskVariant[] {
  const shown = replacesWholeRow(tool) ? editableSitesOf(tool) : [];
  const unshown = parametersOf(tool).filter((site) => !site.required && !shown.includes(site));
  const make = (all: JsonObject, draw: number): [JsonObject, Edit | undefined] => {
    const base = unshown.reduce((values, { path }) => withValueAt(values, path, undefined), all);
    return [base, changedField(shown, base, tool, draw)];
  };
  return shown.length > 0 ? topSites(tool).map((top) => editVariant("record", [top, tool, "all"], make, finish)) : [];
}

/** One thing is to change, through a tool that replaces a file's text or the whole row. All else must survive. */
export const rewrite: TaskStrategy = {
  name: "rewrite",
  weight: 2,
  levels: [1],
  needs: "a tool that replaces a row or a file, and a look-up that reads it",
  variants: (tool) => [
    ...wholeRowVariants(tool),
    ...editableSitesOf(tool)
      .filter(({ path, required, shape }) => tool.parameter(path).replaces && required && mainType(shape) === "string")
      .map((site) => editVariant("text", [site, tool, "none"], (base, draw) => [base, changedLine(site, draw)])),
  ],
};
