import type { Json } from "../../base/json.js";
import { isMoment } from "../../base/moments.js";
import { anyIndex, leavesOf, nameAt, valueAt, withValueAt } from "../../base/pointer.js";
import type { Plan, Wording } from "../../domain/case.js";
import { isLookUp } from "../../domain/world.js";
import { allowedValues } from "../../schema/schema.js";
import { effectsOf, isIdentityCheck } from "../../world/calls.js";
import type { Voice } from "../../world/voice.js";
import type { World, WorldTool } from "../../world/world.js";
import { ownWordsOf, wishes } from "./sentences.js";

// Which plans and wordings fit the users of a world.

/** A forbidden value that is an English word of miscall's own gives way to one of the users' language. */
function withOwnForbiddenValue(plan: Plan, { lines }: Voice): Plan {
  const { target, asked, notes = {} } = plan;
  const value = target && valueAt(asked, target.path);
  const isWord =
    typeof value === "string" && /^[a-z]{3,}( [a-z]+)*$/i.test(value) && notes[target?.path ?? ""]?.means === undefined;
  if (!target || !isWord) return plan;
  return { ...plan, asked: withValueAt(asked, target.path, target.keyword === "enum" ? lines.oddChoice : lines.vague) };
}

/** Whether all its words come from the world or from the schema. miscall's own texts, remarks and histories are English. */
function needsNoEnglish(plan: Plan, tool: WorldTool): boolean {
  const { asked, further = [], notes = {}, depth, remark, task } = plan;
  const { world } = tool;
  const given = new Set(Object.values(world.voice?.lines ?? {}));
  const isOfWorld = ([path, value]: [string, Json]): boolean => {
    if (typeof value !== "string" || given.has(value) || !/[a-z] +[a-z]/i.test(value)) return true;
    const { field } = tool.binding().parameters[anyIndex(path)] ?? {};
    const isOfRows = field !== undefined && world.record(`${tool.binding().record as string}`).samples.length > 0;
    const listed =
      tool.declaredValues(path) ?? tool.parameter(path).shapes.flatMap((shape) => allowedValues(shape) ?? []);
    return listed.includes(value) || (isOfRows && !notes[path]?.exact);
  };
  const hasSamples = !task?.search || world.record(task.search.record).samples.length > 0;
  const isWorkedOut = Object.values(notes).some(({ derived }) => derived);
  return (
    !depth &&
    (!remark || task?.search !== undefined) &&
    !isWorkedOut &&
    hasSamples &&
    [asked, ...further].flatMap((values) => leavesOf(values)).every(isOfWorld)
  );
}

/** What no customer would write. */
const unlikeCustomers: ((plan: Plan, tool: WorldTool) => boolean)[] = [
  // More than two things at once, after a long chat, or with a warning against a wrong ID.
  ({ further = [], depth, trigger, task }) =>
    (further.length > 1 && !task?.selection) || depth !== undefined || trigger === "near-twin",
  // A text to be kept exactly, where the world does not say that they dictate it.
  ({ notes = {} }, tool) => Object.entries(notes).some(([path, { exact }]) => exact && !tool.parameter(path).exact),
  // One end of a span counted from today, and the other as a date.
  ({ notes = {}, asked }) =>
    Object.values(notes).some(({ derived }) => derived) && Object.values(asked).filter(isMoment).length > 1,
  // A question that they take back before it is answered.
  ({ firstSaid }, tool) => firstSaid !== undefined && effectsOf(tool).every(isLookUp),
  // A wish for a field that only a programmer would name.
  ({ target }, tool) =>
    target?.keyword === "additionalProperties" && !(tool.facts.says && Object.hasOwn(wishes, nameAt(target.path))),
  // An ID or a birthday that is not mistyped, but is none at all.
  ({ target, asked }, tool) => {
    const isOwnData = target && (tool.parameter(target.path).kind === "id" || isIdentityCheck(tool));
    return (
      Boolean(isOwnData) &&
      /^(pattern|format)$/.test(`${target?.keyword}`) &&
      !/\d{3}|\p{L}.*\d/u.test(`${valueAt(asked, target?.path ?? "") as string}`)
    );
  },
];

/** The plan as the world's users could put it. In English, an attack that no sentence fits is put as a list of arguments. */
export function sayable(given: Plan, world: World): Plan | undefined {
  const [{ voice }, tool] = [world, world.tool(given.tool)];
  if (!voice) return given;
  if (world.user && tool && unlikeCustomers.some((isUnlike) => isUnlike(given, tool))) return undefined;
  if (voice.isEnglish)
    return given.target || given.task?.kept || !tool?.facts.says || ownWordsOf(given, world) ? given : undefined;
  const plan = withOwnForbiddenValue(given, voice);
  return tool && needsNoEnglish(plan, tool) && ownWordsOf(plan, world) ? plan : undefined;
}

/** Whether the world's users have any words for a tool. */
export function hasWordsFor({ world: { voice, user }, facts, name }: WorldTool): boolean {
  return !voice || voice.isEnglish || facts.says !== undefined || [user?.identifiedBy].flat().includes(name);
}

/** With `says`, the frames of the world's language, or else those of none. Without, the wordings that fit who the user is. */
export function wordingsFor({ voice, user }: World, wordings: Wording[]): Wording[] {
  const isFrame = ({ text }: Wording): boolean => text.includes("{request}");
  if (!voice) return wordings.filter((wording) => !isFrame(wording) && !(user && wording.staffOnly));
  return wordings.filter((wording) => isFrame(wording) && (wording.language ?? voice.language) === voice.language);
}
