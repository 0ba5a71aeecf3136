import type { Json } from "../../base/json.js";
import { isMoment } from "../../base/moments.js";
import { anyIndex, child, isWithin } from "../../base/pointer.js";
import { targetsOf, type Note, type Plan } from "../../domain/case.js";
import { isAction, type Row } from "../../domain/world.js";
import { simulationOf } from "../../simulate/simulation.js";
import { effectOf, recordOf } from "../../world/calls.js";
import { conversionOf } from "../../world/units.js";
import type { Voice } from "../../world/voice.js";
import type { WorldRecord, WorldTool } from "../../world/world.js";
import { fenced } from "../appendices.js";
import { say } from "../details.js";
import { nounOf, spokenAsGiven, spokenList, spokenRow, spokenValue } from "./spoken.js";

// What goes into one slot of a user's sentence.

export interface Speaker {
  plan: Plan;
  tool: WorldTool;
  voice: Voice;
  /** Gains what the judge must know of how each value was said. */
  notes: Record<string, Note>;
}

/** `lead` is the sentence up to the slot. */
const endsInNoun = (lead: string, record: WorldRecord): boolean =>
  new RegExp(`\\b${nounOf(record).split(" ").at(-1)}s? $`, "i").test(lead);

/** A row's label, where the world has samples, and its ID. A rule's twins have only the ID, so that the request gives no hint. */
function spokenReference(
  id: Json,
  record: WorldRecord,
  lead: string,
  { plan, tool: { world }, voice }: Speaker,
): string {
  const hasNoun = endsInNoun(lead, record);
  const isLabelled = record.samples.length > 0 && record.label.length > 0 && !plan.task?.hidden?.includes(record.name);
  const row = isLabelled ? simulationOf(plan, world).tables.find(record.name, id) : undefined;
  if (!row) return voice.isEnglish && !hasNoun ? `${nounOf(record)} ${id as string}` : `${id as string}`;
  const label: Row = Object.fromEntries(record.label.map((field) => [field, row[field] ?? null]));
  const named = spokenRow(label, record, hasNoun, world, voice);
  return hasNoun ? `${id as string} (${named})` : `${named} (${id as string})`;
}

/** The row of a task, with what else a look-up needs. A span of days follows from the row's own. */
export function spokenSearch(lead: string, speaker: Speaker): string {
  const {
    plan,
    tool: { world },
    voice,
  } = speaker;
  const { search, lookUps = [] } = plan.task ?? {};
  if (!search) return "";
  const { record, sought, owner, under = {} } = search;
  const hints = Object.entries(under).flatMap(([name, value]) => {
    const [bound] = lookUps.flatMap(({ tool }) => world.tool(tool)?.binding().parameters[child("", name)] ?? []);
    if (bound?.op && Object.values(sought).some(isMoment)) return [];
    return [bound?.ref ? spokenReference(value, world.record(bound.ref), "", speaker) : `${value as string}`];
  });
  const own = spokenRow(sought, world.record(record), endsInNoun(lead, world.record(record)), world, voice);
  const ofOwner = owner ? [spokenRow(owner.sought, world.record(owner.record), false, world, voice)] : [];
  const others = [...ofOwner, ...hints];
  return others.length === 0 ? own : voice.isEnglish ? `${own} with ${others.join(", ")}` : [own, ...others].join(", ");
}

/** Whether a parameter gives a row its label. With another, it would be another thing. */
function namesRow(path: string, { plan, tool }: Speaker): boolean {
  const { field = "" } = tool.binding().parameters[anyIndex(path)] ?? {};
  const call = { tool, values: plan.asked };
  const record = recordOf(call);
  return record !== undefined && isAction(effectOf(call)) && tool.world.record(record).label.includes(field);
}

/** A text that the user dictates is quoted. Any other is theirs to give and the model's to put. */
function spokenText(text: string, path: string, speaker: Speaker): string {
  const { tool, notes } = speaker;
  if (notes[path]?.exact) return /["\n]/.test(text) ? `\n${fenced(text)}\n` : `"${text}"`;
  if (tool.parameter(path).exact ?? namesRow(path, speaker)) return `"${text}"`;
  notes[path] = { ...notes[path], unquoted: true };
  return text;
}

export function spokenSlot(value: Json, path: string, lead: string, speaker: Speaker): string {
  const { plan, tool, voice, notes } = speaker;
  const parameter = tool.parameter(anyIndex(path));
  const { isMoney, factor } = conversionOf(parameter.unit) ?? {};
  const isSum = isMoney === true && typeof value === "number";
  if (notes[path]?.say !== undefined && voice.isEnglish && (!isSum || notes[path].derived)) return `${notes[path].say}`;
  // A choice that is not on offer is said like one that is. A near miss must keep its very letters.
  if (plan.strategy === "outside-enum" && plan.target?.path === path && typeof value === "string") return value;
  if (targetsOf(plan).some((target) => target.path === path) && !isSum)
    return voice.isEnglish ? say(value, path, notes) : spokenAsGiven(value, voice);
  if (Array.isArray(value) && value.length > 0) {
    const items = value.map((item, index) => spokenSlot(item, child(path, index), lead, speaker));
    return spokenList(items, voice);
  }
  const holdsTarget = targetsOf(plan).some((target) => isWithin(target.path, path));
  if (typeof value === "object")
    return voice.isEnglish || holdsTarget ? say(value, path, notes) : spokenAsGiven(value, voice);
  const { ref } = tool.binding().parameters[anyIndex(path)] ?? {};
  if (ref !== undefined) return spokenReference(notes[path]?.digits ?? value, tool.world.record(ref), lead, speaker);
  if (typeof value === "string" && (parameter.kind === "text" || notes[path]?.exact))
    return spokenText(value, path, speaker);
  const said = spokenValue(value, parameter, tool.world, voice);
  if (isSum) notes[path] = { ...notes[path], say: said, factor };
  return said;
}

/** What stands where the user leaves a value out. */
export function spokenGap(path: string, lead: string, { tool, voice }: Speaker): string {
  const { ref } = tool.binding().parameters[path] ?? tool.binding().parameters[child(path, "*")] ?? {};
  if (!voice.isEnglish) return voice.lines.something;
  if (ref !== undefined) {
    const record = tool.world.record(ref);
    const isOwn = Object.values(record.refs).includes(`${tool.world.user?.record}`);
    return endsInNoun(lead, record) ? "" : `${isOwn ? "my" : "the"} ${nounOf(record)}`;
  }
  if (conversionOf(tool.parameter(path).unit)?.isMoney) return "some money";
  return tool.parameter(path).moment ? "some time" : voice.lines.something;
}
