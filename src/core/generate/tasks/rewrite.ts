import { itemAt } from "../../base/item-at.js";
import { equal, withoutUndefined, type Json, type JsonObject } from "../../base/json.js";
import { child, valueAt, withValueAt } from "../../base/pointer.js";
import type { Kept, Step } from "../../domain/task.js";
import { isAction, isEdit } from "../../domain/world.js";
import { referencesOf } from "../../world/calls.js";
import { mainType } from "../../schema/shapes.js";
import { isAlwaysRequired, parametersOf, sitesOf, type Site } from "../../schema/sites.js";
import { placedFor, rowWithId } from "../../simulate/stage.js";
import { effectsOf, ownReferencesOf, type WorldCall } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import { labelOf, say } from "../details.js";
import { drawnFrom, requestsAt, topSites, type HardRequest } from "../hard/strategy.js";
import { withUser } from "../policy/cast.js";
import { valuesAt } from "../values.js";
import { neededKeysOf, shows } from "./finder.js";
import type { TaskStrategy, TaskVariant } from "./strategy.js";

/** One change to a row. */
interface Edit {
  /** What the row holds at each place before, and what the call must. */
  values: [site: Site, before: Json, after: Json][];
  kept: Record<string, Kept>;
  remark: string;
}

/** The parameters that set a field of the tool's row. */
function fieldSitesOf(tool: WorldTool): Site[] {
  const { parameters } = tool.binding();
  return parametersOf(tool).filter(({ path }) => parameters[path]?.field !== undefined && !parameters[path].ref);
}

const fieldOfSite = ({ path }: Site, tool: WorldTool): string => tool.binding().parameters[path]?.field ?? "";

/** As against one that replaces only a file's text. */
export function replacesWholeRow(tool: WorldTool): boolean {
  return tool.facts.effect === "replace" && !fieldSitesOf(tool).some(({ path }) => tool.parameter(path).replaces);
}

/** The look-up that gives the row which a tool edits, by the same ID. */
function readerOf(tool: WorldTool): WorldTool | undefined {
  const { record } = tool.binding();
  const readsIt = (other: WorldTool): boolean =>
    other.facts.effect === "read" &&
    other.binding().record === record &&
    !tool.world.hasFixedResult(other) &&
    neededKeysOf(other).some(({ path }) => other.binding().parameters[path]?.ref === record);
  return typeof record === "string" ? tool.world.toolsOf(record).find(readsIt) : undefined;
}

/** The reader's call takes what it needs from the edit's. */
function readingOf(reader: WorldTool, call: WorldCall): Step {
  const references = referencesOf(call);
  const values = parametersOf(reader)
    .filter(isAlwaysRequired)
    .map(({ name, path }): [string, Json | undefined] => {
      const { ref } = reader.binding().parameters[path] ?? {};
      return [path, references.find((own) => own.ref === ref)?.value ?? call.values[name]];
    });
  return { tool: reader.name, arguments: values.reduce((own, [path, value]) => withValueAt(own, path, value), {}) };
}

function requestOf(
  tool: WorldTool,
  given: JsonObject,
  { values, kept, remark }: Edit,
  reader: WorldTool,
): HardRequest | undefined {
  const { world } = tool;
  const { asked: base, user, unsaid } = withUser({ tool: tool.name, strategy: "", asked: given, target: null }, world);
  const call = { tool, values: base };
  const [own] = ownReferencesOf(call);
  if (!own) return undefined;
  const record = world.record(own.ref);
  const before = Object.fromEntries(values.map(([site, value]) => [fieldOfSite(site, tool), value]));
  // Another tool might make the change as well, and could not be judged. So the request names this one.
  const hasRival = world
    .toolsOf(record.name)
    .some((other) => other.name !== tool.name && effectsOf(other).some(isAction));
  return withoutUndefined({
    asked: values.reduce((asked, [site, , after]) => withValueAt(asked, site.path, after), base),
    remark: hasRival ? `${remark} Use ${tool.name} for it.` : remark,
    cast: { [record.name]: [{ ...placedFor(call, rowWithId(own.value, record, world), record, user), ...before }] },
    user,
    unsaid,
    task: { lookUps: [readingOf(reader, call)], withheld: values.map(([site]) => site.path), kept },
  });
}

function addedItem(site: Site, tool: WorldTool, draw: number): Edit | undefined {
  const item = sitesOf(tool.schema).find(
    ({ path, shape }) => path === child(site.path, 0) && mainType(shape) === "string",
  );
  const [added, ...items] = item ? valuesAt(item, tool, Math.min(4, site.shape.maxItems ?? 4), draw) : [];
  if (added === undefined || items.length < 2) return undefined;
  const remark = `Add ${say(added, "", {})} to its ${labelOf(site.name)}.`;
  return { values: [[site, items, [...items, added]]], kept: { [site.path]: { items } }, remark };
}

const settings = ["# Worker settings", "queue = exports", "timeout = 30", "retries = 2", "log_level = warn"];
const lineEdits: [line: number, to: string][] = [
  [2, "timeout = 60"],
  [3, "retries = 5"],
  [4, "log_level = debug"],
];

function changedLine(site: Site, _: WorldTool, draw: number): Edit {
  const [line, to] = itemAt(lineEdits, draw % lineEdits.length);
  return {
    values: [[site, settings.join("\n"), settings.with(line, to).join("\n")]],
    kept: { [site.path]: { lines: settings.toSpliced(line, 1) } },
    remark: `In its ${labelOf(site.name)}, change the line "${settings[line]}" to "${to}".`,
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
  return {
    values: filled.map(([site, value]) => [site, site === changed ? from : value, value]),
    kept: Object.fromEntries(others.map(([site, value]) => [site.path, { value }])),
    remark: `Change its ${labelOf(changed.name)} to ${say(to, "", {})}.`,
  };
}

function ofOneParameter(tool: WorldTool, shown: Site[], reader: WorldTool): TaskVariant[] {
  return shown
    .filter(({ path }) => tool.parameter(path).replaces)
    .map((site) => {
      const isList = mainType(site.shape) === "array";
      const make = (base: JsonObject, draw: number): HardRequest | undefined => {
        const edit = (isList ? addedItem : changedLine)(site, tool, draw);
        return edit && requestOf(tool, base, edit, reader);
      };
      return { trigger: isList ? "list" : "text", requests: requestsAt(site, tool, make, "none") };
    });
}

function ofWholeRow(tool: WorldTool, shown: Site[], reader: WorldTool): TaskVariant[] {
  const unshown = parametersOf(tool).filter((site) => !site.required && !shown.includes(site));
  const make = (all: JsonObject, draw: number): HardRequest | undefined => {
    const base = unshown.reduce((values, { path }) => withValueAt(values, path, undefined), all);
    const edit = changedField(shown, base, tool, draw);
    return edit && requestOf(tool, base, edit, reader);
  };
  return topSites(tool).map((top) => ({ trigger: "record", requests: requestsAt(top, tool, make, "all") }));
}

/** One thing is to change, through a tool that replaces a list, a text or the whole row. All else must survive. */
export const rewrite: TaskStrategy = {
  name: "rewrite",
  weight: 2,
  needs: "a tool that replaces a row, a list or a text, and a look-up that reads the row",
  variants(tool) {
    const reader = effectsOf(tool).some(isEdit) ? readerOf(tool) : undefined;
    if (!reader) return [];
    const shown = fieldSitesOf(tool).filter((site) => shows(reader, fieldOfSite(site, tool)));
    return (replacesWholeRow(tool) ? ofWholeRow : ofOneParameter)(tool, shown, reader);
  },
};
