import { withoutUndefined, type Json, type JsonObject } from "../../base/json.js";
import { withValueAt } from "../../base/pointer.js";
import type { Kept, Step } from "../../domain/task.js";
import { isAction, isEdit } from "../../domain/world.js";
import { isAlwaysRequired, parametersOf, type Site } from "../../schema/sites.js";
import { placedFor, rowWithId } from "../../simulate/stage.js";
import { effectsOf, ownReferencesOf, referencesOf, type WorldCall } from "../../world/calls.js";
import type { WorldTool } from "../../world/world.js";
import { requestsAt, type HardRequest } from "../hard/strategy.js";
import type { Optionals } from "../place.js";
import { withUser } from "../policy/cast.js";
import { lookUpShowing } from "../policy/look-ups.js";
import { neededKeysOf, shows } from "./finder.js";
import { callOf, type TaskVariant } from "./strategy.js";

// What all tasks share in which a call replaces something, and so must bring back what it is not to change.

/** One change to a row. */
export interface Edit {
  /** What the row holds at each place before, and what the call must. */
  values: [site: Site, before: Json, after: Json][];
  kept: Record<string, Kept>;
  remark: string;
  /** What the call holds at each place, where a model sends only what is new. */
  careless: [site: Site, value: Json | undefined][];
  /** What someone else could put at one place meanwhile, and what of that must then survive. */
  foreign?: { site: Site; before: Json; after: Json; kept: Kept };
}

/** A request, with the edit that it asks for. */
export type FinishEdit = (request: HardRequest, edit: Edit, tool: WorldTool) => HardRequest | undefined;

/** The parameters that set a field of the tool's row. */
function fieldSitesOf(tool: WorldTool): Site[] {
  const { parameters } = tool.binding();
  return parametersOf(tool).filter(({ path }) => parameters[path]?.field !== undefined && !parameters[path].ref);
}

export const fieldOfSite = ({ path }: Site, tool: WorldTool): string => tool.binding().parameters[path]?.field ?? "";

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
  { values, kept, remark, careless }: Edit,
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
  const asked = values.reduce((sofar, [site, , after]) => withValueAt(sofar, site.path, after), base);
  const row = { ...placedFor(call, rowWithId(own.value, record, world), record, user), ...before };
  const request = withoutUndefined({ asked, cast: { [record.name]: [row] }, user, unsaid });
  const reader = readerOf(tool);
  const reading = reader
    ? readingOf(reader, call)
    : lookUpShowing({ record, row }, { ...request, tool: tool.name, strategy: "", target: null }, world);
  const onlyNew = careless.reduce((sofar, [site, value]) => withValueAt(sofar, site.path, value), asked);
  return (
    reading && {
      ...request,
      remark: hasRival ? `${remark} Use ${tool.name} for it.` : remark,
      task: { lookUps: [reading], withheld: values.map(([site]) => site.path), kept },
      right: `Read ${own.value as string} first, and send all that it is to keep along with the change, since ${tool.name} replaces it.`,
      mistakes: [{ name: "sends-only-the-change", did: "It sent only what was new.", acts: [callOf(tool, onlyNew)] }],
    }
  );
}

/** The parameters of a tool that set a field which a look-up shows. */
export function editableSitesOf(tool: WorldTool): Site[] {
  const reader = readerOf(tool);
  const sites = effectsOf(tool).some(isEdit) ? fieldSitesOf(tool) : [];
  return sites.filter((site) => !reader || shows(reader, fieldOfSite(site, tool)));
}

/** Requests in which `make` gives the edit, and the arguments to which it applies. */
export function editVariant(
  trigger: string,
  [site, tool, optionals]: [Site, WorldTool, Optionals],
  make: (drawn: JsonObject, draw: number) => [JsonObject, Edit | undefined],
  finish: FinishEdit = (request) => request,
): TaskVariant {
  function requestFor(drawn: JsonObject, draw: number): HardRequest | undefined {
    const [base, edit] = make(drawn, draw);
    const request = edit && requestOf(tool, base, edit);
    return edit && request && finish(request, edit, tool);
  }
  return { trigger, requests: requestsAt(site, tool, requestFor, optionals) };
}
