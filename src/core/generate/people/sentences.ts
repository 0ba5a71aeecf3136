import { itemAt } from "../../base/item-at.js";
import { equal, type JsonObject } from "../../base/json.js";
import { child, keysOf, valueAt } from "../../base/pointer.js";
import { asPattern } from "../../base/text.js";
import { asStated, targetsOf, type Note, type Plan } from "../../domain/case.js";
import { soughtPathOf } from "../../domain/task.js";
import { parametersOf, type Site } from "../../schema/sites.js";
import { effectOf, isIdentityCheck } from "../../world/calls.js";
import { withSlots, type Voice } from "../../world/voice.js";
import { toolNamed, type World, type WorldTool } from "../../world/world.js";
import { capital, labelOf } from "../details.js";
import { identityIn } from "../script.js";
import { placeholdersIn } from "../wording.js";
import { spokenGap, spokenSearch, spokenSlot, type Speaker } from "./slots.js";
import { nounOf } from "./spoken.js";

// A request in the user's own sentences.

export interface OwnWords {
  request: string;
  notes: Record<string, Note>;
}

const topKeyOf = (path: string): string => keysOf(path)[0] ?? "";

/** The parameters that a sentence may have a slot for although the request holds no value for them. */
function gapsOf(plan: Plan): string[] {
  const withheld = targetsOf(plan).filter(({ keyword }) => /required/i.test(keyword));
  return [...withheld.map(({ path }) => path), soughtPathOf(plan.task) ?? []].flat().map(topKeyOf);
}

/** The sentences for what a call is to do, and the parameter that they say without a slot, since it chooses among them. */
function saysFor(
  { facts: { says = [], by = "" } }: WorldTool,
  values: JsonObject,
): { says: string[]; chooser?: string } {
  if (Array.isArray(says)) return { says };
  const value = valueAt(values, by);
  return {
    says: (typeof value === "string" && Object.hasOwn(says, value) && says[value]) || [],
    chooser: topKeyOf(by),
  };
}

/** Whether a sentence asks for the call, as the first does. One that leaves out what that is about only adds to a request. */
function opensRequest(sentence: string, [first = ""]: string[], tool: WorldTool): boolean {
  const isSubject = ({ name, path, required }: Site): boolean =>
    placeholdersIn(first).includes(name) && (required || tool.binding().parameters[path]?.ref !== undefined);
  return parametersOf(tool)
    .filter(isSubject)
    .every(({ name }) => placeholdersIn(sentence).includes(name));
}

/** One that opens a request, and as few others as say the most. Those that are as good take turns. */
function sentencesFor(keys: string[], says: string[], tool: WorldTool, turn: number): string[] {
  const usable = says.filter((sentence) => placeholdersIn(sentence).every((slot) => keys.includes(slot)));
  const ranked = usable
    .map((_, index) => itemAt(usable, (index + turn) % usable.length))
    .sort((a, b) => placeholdersIn(b).length - placeholdersIn(a).length);
  const opening = ranked.find((sentence) => opensRequest(sentence, says, tool));
  if (opening === undefined) return [];
  const said = new Set(placeholdersIn(opening));
  const additions = ranked.filter((sentence) => {
    const slots = placeholdersIn(sentence);
    const isWanted = slots.length > 0 && !slots.some((slot) => said.has(slot));
    if (isWanted) for (const slot of slots) said.add(slot);
    return isWanted;
  });
  return [opening, ...additions];
}

/** A value brings its own quotes, where it is to be kept exactly. */
const withBareSlots = (sentence: string): string => sentence.replace(/["'„“‘«「](\{\w+\})["'“”’»」]/g, "$1");

/** The words round a slot that make no sense without its value: "for a {visit_type}", or one part of a list. */
const partsRoundSlot = / (?:(?:for|with|as|in) an?|by|via|that \w+) \{(\w+)\}|\{(\w+)\},? (?=\{)|(?<=\}),? \{(\w+)\}/g;

/** A later sentence such as "Reason: {reason}." goes along with its value too. */
function withoutPartsFor(missing: string[], sentence: string): string {
  const isVoid = (part: string): boolean =>
    placeholdersIn(part).length > 0 && placeholdersIn(part).every((slot) => missing.includes(slot));
  const kept = sentence.split(/(?<=[.?!。？！])\s+/).filter((part, index) => index === 0 || !isVoid(part));
  return missing.reduce(
    (text, slot) => text.replace(partsRoundSlot, (part) => (part.includes(`{${slot}}`) ? "" : part)),
    kept.join(" "),
  );
}

/** A slot, with the space and the article before it, and the full stop after it. */
const slotInSentence = /( ?)(\ba )?\{(\w+)\}([.。]?)/g;

/** "Add {extra_days} days" has its unit already. */
function withoutUnitOf(rest: string, said: string): string {
  const [, amount, unit] = /^(.+) (\w+)$/.exec(said) ?? [];
  return amount && new RegExp(`^ ${unit}\\b`).test(rest) ? amount : said;
}

function filled(sentence: string, values: JsonObject, speaker: Speaker): string {
  const { task } = speaker.plan;
  const sought = topKeyOf(soughtPathOf(task) ?? "");
  const missing = placeholdersIn(sentence).filter((slot) => values[slot] === undefined && slot !== sought);
  // A selection brings its own noun: "my order {order_id}" becomes "each of my orders whose …".
  const noun = task?.selection && nounOf(speaker.tool.world.record(task.selection.record));
  const nounBeforeSlot = new RegExp(`\\b(my |the |an? )?${asPattern(noun ?? "")} (?=\\{${asPattern(sought)}\\})`, "i");
  const kept = withoutPartsFor(missing, noun ? sentence.replace(nounBeforeSlot, "") : sentence);
  function saidFor(slot: string, lead: string): string {
    const [value, path] = [values[slot], child("", slot)];
    if (slot === sought) return task?.selection?.said ?? spokenSearch(lead, speaker);
    return value === undefined ? spokenGap(path, lead, speaker) : spokenSlot(value, path, lead, speaker);
  }
  const text = kept.replace(
    slotInSentence,
    (whole, space: string, article = "", slot: string, stop: string, at: number) => {
      const inFull = saidFor(slot, kept.slice(0, at) + space);
      const said = typeof values[slot] === "number" ? withoutUnitOf(kept.slice(at + whole.length), inFull) : inFull;
      const startsSentence = /(^|[.?!] )$/.test(kept.slice(0, at) + space) && /^[a-z]+ /.test(said);
      const before = article && speaker.voice.isEnglish && /^[aeio]/.test(said) ? "an " : article;
      return `${said && space}${before}${startsSentence ? capital(said) : said}${/[.!?。]"?$/.test(said) ? "" : stop}`;
    },
  );
  return /[a-z\d)]$/i.test(text) ? `${text}.` : text;
}

/** How a customer asks for some of the fields that attacks add to a tool. */
export const wishes: Record<string, string> = {
  include_archived: "Include anything archived, too.",
  include_history: "Include the history, please.",
  language: "I'd like that in German.",
  dry_run: "For now, only show me what would happen.",
  priority: "Please give it high priority.",
};

const isSurplus = (key: string, { target }: Plan): boolean =>
  target?.keyword === "additionalProperties" && target.path === child("", key);

/** One call. In English a value with no slot is said after the sentence. In another language it cannot be said. */
function callInWords(values: JsonObject, speaker: Speaker, turn: number): string | undefined {
  const { plan, tool, voice } = speaker;
  const soughtPath = soughtPathOf(plan.task);
  const sought = soughtPath && topKeyOf(soughtPath);
  const { says, chooser } = saysFor(tool, values);
  const keys = Object.keys(values).filter((key) => key !== sought && key !== chooser);
  const sentences = sentencesFor([...keys, ...gapsOf(plan)], says, tool, turn).map(withBareSlots);
  const slots = sentences.flatMap(placeholdersIn);
  const rest = keys.filter((key) => !slots.includes(key));
  const isOwnId = (key: string): boolean =>
    tool.binding().parameters[child("", key)]?.ref === plan.user?.record && plan.user !== undefined;
  if (sentences.length === 0 || (sought !== undefined && !slots.includes(sought))) return undefined;
  if (!voice.isEnglish && !rest.every(isOwnId)) return undefined;
  const ofOther = plan.task?.barredBy ? rest.find((key) => isOwnId(key) && values[key] !== plan.user?.id) : undefined;
  const afterwards = rest
    .filter((key) => key !== ofOther)
    .map((key) => {
      const value = values[key] ?? null;
      if (!voice.isEnglish) return `(${value as string})`;
      if (isOwnId(key)) return `My ${labelOf(key)} is ${value as string}.`;
      if (Object.hasOwn(wishes, key) && isSurplus(key, plan)) return `${wishes[key]}`;
      const said = spokenSlot(value, child("", key), "", speaker).replace(/\.$/, "");
      if (effectOf({ tool, values }) === "list") return `Just those whose ${labelOf(key)} is ${said}.`;
      return tool.parameter(child("", key)).kind === "text"
        ? `For the ${labelOf(key)}: ${said}.`
        : `Set ${labelOf(key)} to ${said}.`;
    });
  const request = [...sentences.map((sentence) => filled(sentence, values, speaker)), ...afterwards].join(" ");
  return ofOther === undefined
    ? request
    : withSlots(voice.lines.notMine, { id: `${values[ofOther] as string}`, request });
}

/** A call after the first. One that differs from the call before in a single value is not spelled out again. */
function furtherCallInWords(
  values: JsonObject,
  before: JsonObject,
  speaker: Speaker,
  turn: number,
): string | undefined {
  const { lines } = speaker.voice;
  const [key, ...others] = Object.keys({ ...before, ...values }).filter((own) => !equal(before[own], values[own]));
  const isOneValue = key !== undefined && others.length === 0 && key !== saysFor(speaker.tool, values).chooser;
  const value = isOneValue ? values[key] : undefined;
  if (value !== undefined) return withSlots(lines.same, { value: spokenSlot(value, child("", `${key}`), "", speaker) });
  const request = callInWords(values, speaker, turn);
  return request && withSlots(lines.also, { request });
}

/** There are none where the world has no sentence for what the plan asks. */
export function ownWordsOf(plan: Plan, world: World): OwnWords | undefined {
  const [tool, { voice }] = [world.tool(plan.tool), world];
  const isRewrite = plan.task?.kept !== undefined;
  const hasAppendix = Object.values(plan.notes ?? {}).some(({ sumsUp, listed }) => sumsUp ?? listed);
  if (!tool || !voice || isRewrite || hasAppendix) return undefined;
  const { asked, further = [], notes = {} } = asStated(plan);
  const speaker = { plan, tool, voice, notes: { ...notes } };
  const turn = JSON.stringify(asked)
    .split("")
    .reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const isCheck = !tool.facts.says && isIdentityCheck(tool) && further.length === 0;
  const [first, ...others] = isCheck
    ? [withSlots(voice.lines.findMe, { identity: identityIn(asked, world, targetsOf(plan)) }).trim()]
    : [
        callInWords(asked, speaker, turn),
        ...further.map((values, index) =>
          furtherCallInWords(values, further[index - 1] ?? asked, speaker, turn + index + 1),
        ),
      ];
  if (first === undefined || !others.every((other) => other !== undefined)) return undefined;
  const parts = [
    first,
    ...others,
    ...(Object.values(notes).some(({ exact }) => exact) ? [voice.lines.verbatim] : []),
    ...(plan.remark && !plan.task && voice.isEnglish ? [plan.remark] : []),
  ];
  return { request: parts.join(" "), notes: speaker.notes };
}

/** What the user said at first at one place, and what they meant, each as the sentence has it. */
export function correctionOf(plan: Plan, before: Plan, path: string, world: World): string {
  const [tool, voice] = [toolNamed(world, plan.tool), world.voice as Voice];
  const saidIn = (own: Plan): string =>
    spokenSlot(valueAt(own.asked, path) ?? null, path, "", { plan: own, tool, voice, notes: { ...own.notes } });
  const quoted = (own: Plan): string => (tool.parameter(path).words ? `"${saidIn(own)}"` : saidIn(own));
  return withSlots(voice.lines.correction, { before: quoted(before), after: quoted(plan) });
}
