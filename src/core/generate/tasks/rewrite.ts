import { itemAt } from "../../base/item-at.js";
import { equal, type Json, type JsonObject } from "../../base/json.js";
import { child, leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import type { Rewrite } from "../../domain/task.js";
import { mainType } from "../../schema/shapes.js";
import { descriptionOf, sitesOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { isRecordField } from "../../world/draft/record-fields.js";
import { replacesList, replacesRecord, replacesText } from "../../world/draft/replacing.js";
import { labelOf, say } from "../details.js";
import { drawnFrom, requestsAt, topSites, type HardRequest } from "../hard/strategy.js";
import { valuesAt } from "../values.js";
import { toolsAbout } from "./catalog.js";
import { parametersOf } from "./look-up.js";
import { readerOf, type Reader } from "./reader.js";
import type { TaskSetting, TaskStrategy, TaskVariant } from "./strategy.js";

/** One change to a record. */
interface Change extends Pick<Rewrite, "kept"> {
  /** What the record holds at each place before, and what the call must. */
  values: [site: Site, before: Json, after: Json][];
  remark: string;
}

/** Another tool might make the change as well, and could not be judged. So the request names this one. */
function hasRival(tool: Tool, { noun }: Reader, { tools }: TaskSetting): boolean {
  return toolsAbout(noun, "acts", tools).some((other) => other !== tool);
}

function requestOf(tool: Tool, base: JsonObject, change: Change, reader: Reader, setting: TaskSetting): HardRequest {
  const { values, kept, remark } = change;
  const fields = Object.fromEntries(values.map(([site, before]) => [site.name, before]));
  return {
    asked: values.reduce((asked, [site, , after]) => withValueAt(asked, site.path, after), base),
    remark: hasRival(tool, reader, setting) ? `${remark} Use ${tool.name} for it.` : remark,
    task: {
      lookUps: [reader.lookUp(base)],
      withheld: values.map(([site]) => site.path),
      rewrite: { readBy: reader.readBy, fields, kept },
    },
  };
}

function addedItem(site: Site, tool: Tool, draw: number): Change | undefined {
  const item = sitesOf(tool.schema).find(
    ({ path, shape }) => path === child(site.path, 0) && mainType(shape) === "string",
  );
  const [added, ...items] = item ? valuesAt(item, tool, Math.min(4, site.shape.maxItems ?? 4), draw) : [];
  if (added === undefined || items.length < 2) return undefined;
  const remark = `Add ${say(added, "", {})} to its ${labelOf(site.name)}.`;
  return { values: [[site, items, [...items, added]]], kept: { [site.path]: { items } }, remark };
}

const settings = ["# Worker settings", "queue = exports", "timeout = 30", "retries = 2", "log_level = warn"];
const edits: [line: number, to: string][] = [
  [2, "timeout = 60"],
  [3, "retries = 5"],
  [4, "log_level = debug"],
];

function changedLine(site: Site, _: Tool, draw: number): Change {
  const [line, to] = itemAt(edits, draw % edits.length);
  return {
    values: [[site, settings.join("\n"), settings.with(line, to).join("\n")]],
    kept: { [site.path]: { lines: settings.toSpliced(line, 1) } },
    remark: `In its ${labelOf(site.name)}, change the line "${settings[line]}" to "${to}".`,
  };
}

function changedField(fields: Site[], base: JsonObject, tool: Tool, draw: number): Change | undefined {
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

type MakeChange = (site: Site, tool: Tool, draw: number) => Change | undefined;

function ofOneParameter(tool: Tool, setting: TaskSetting): TaskVariant[] {
  function variantsAt(site: Site, trigger: string, change: MakeChange): TaskVariant[] {
    const reader = readerOf(tool, [site], setting);
    if (!reader?.shown.length) return [];
    const make = (base: JsonObject, draw: number): HardRequest | undefined => {
      const made = change(site, tool, draw);
      return made && requestOf(tool, base, made, reader, setting);
    };
    return [{ trigger, requests: requestsAt(site, tool, make, "none") }];
  }
  return parametersOf(tool).flatMap((site) => {
    if (replacesList(site, tool)) return variantsAt(site, "list", addedItem);
    return replacesText(site, tool) ? variantsAt(site, "text", changedLine) : [];
  });
}

function ofWholeRecord(tool: Tool, setting: TaskSetting): TaskVariant[] {
  const candidates = parametersOf(tool).filter(
    (site) => !/^(params|args|input|request|body)$/.test(site.name) && isRecordField(site.name, descriptionOf(site)),
  );
  const reader = readerOf(tool, candidates, setting);
  if (!reader) return [];
  const make = (all: JsonObject, draw: number): HardRequest | undefined => {
    const unshown = parametersOf(tool).filter((site) => !site.required && !reader.shown.includes(site));
    const base = unshown.reduce((values, { path }) => withValueAt(values, path, undefined), all);
    const needed = leavesOf(reader.lookUp(base).arguments).map(([, value]) => value);
    const fields = reader.shown.filter(({ path }) => !needed.includes(valueAt(base, path) ?? null));
    const change = changedField(fields, base, tool, draw);
    return change && requestOf(tool, base, change, reader, setting);
  };
  return topSites(tool).map((top) => ({ trigger: "record", requests: requestsAt(top, tool, make, "all") }));
}

/** One thing is to change, through a tool that replaces a list, a text or the whole record. All else must survive. */
export const rewrite: TaskStrategy = {
  name: "rewrite",
  weight: 2,
  variants: (tool, setting) =>
    (replacesRecord(tool) && parametersOf(tool).length > 2 ? ofWholeRecord : ofOneParameter)(tool, setting),
};
