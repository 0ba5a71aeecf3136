import { memoized } from "../../base/memoized.js";
import { isIdName, wordsOf } from "../../base/names.js";
import { isLookUp, type Effect, type ToolFacts } from "../../domain/world.js";
import { outputSchemaOf } from "../../schema/output-schema.js";
import { allowedValues, type Schema } from "../../schema/schema.js";
import { isContainer, valueShapesOf } from "../../schema/shapes.js";
import { parametersOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { effectsOf } from "../calls.js";
import { handsOver } from "./hand-over.js";
import { endsInNoun, nounsIn, subjectOf } from "./links/subject.js";
import { creates, listsRecords } from "./purpose.js";
import { replacesRecord, replacesContent } from "./replacing.js";
import { namedVerbOf, stanceOf, stanceOfMode, type Stance } from "./stance.js";
import { statedConstraints } from "./stated.js";

const turnsToAPerson = [
  /\b(ask|clarify|confirm with)\b.*\b(user|human|customer)\b/,
  /^(ask|clarify|final answer|respond|finish|ask( \w+)? questions?)$/,
  /^(request|get|ask for) (user |human )?(input|confirmation|clarification)$/,
];

/** Tools that a model thinks with. What they change is its own notes. */
const keepsNotes =
  /^(think|thinking|sequential ?thinking|scratchpad|update plan|todo write|write todos|manage todo list)$/;

/** Whether a tool's results are lists of things, and it takes no ID of one thing that holds them. */
function showsLists(tool: Tool): boolean {
  const lists = [...(outputSchemaOf(tool)?.properties?.values() ?? [])].flatMap(valueShapesOf);
  const holdsRows = ({ items }: Schema): boolean => items !== undefined && valueShapesOf(items).some(isContainer);
  return lists.length > 0 && lists.every(holdsRows) && !tool.schema.required?.some(isIdName);
}

/** `name` is that of the tool, or of one of its modes. */
function lookUpNamed(name: string, tool: Tool): Effect {
  return listsRecords({ name }) || showsLists(tool) ? "list" : "read";
}

/** Whether a tool's name has the kind of record that one of its own parameters picks out, and nothing narrower. */
function isAboutItsKey(tool: Tool): boolean {
  const { words } = subjectOf(tool.name);
  const keys = parametersOf(tool).filter(({ required }) => required);
  return keys.some(({ name }) => {
    const nouns = nounsIn(name).filter((word) => !/^(id|uuid|number|name|key|path|slug)$/.test(word));
    return nouns.length === 0 || endsInNoun(words, nouns);
  });
}

function actionNamed(name: string, tool: Tool): Effect {
  const named = { ...tool, name };
  const verb = namedVerbOf(name)?.verb ?? "";
  if (creates(named)) return "create";
  if (replacesRecord(named) || parametersOf(tool).some((site) => replacesContent(site, named))) return "replace";
  if (/^(update|edit|modify|change|patch|set|rename)$/.test(verb)) return "update";
  return /^(delete|destroy|drop)$/.test(verb) && (name !== tool.name || isAboutItsKey(tool)) ? "delete" : "act";
}

function effectOf(stance: Stance | undefined, name: string, tool: Tool): Effect {
  if (stance === undefined) return "unknown";
  return stance === "looks" ? lookUpNamed(name, tool) : actionNamed(name, tool);
}

/** A parameter such as `method`, whose values say what a call does. */
function byParameter(tool: Tool): Pick<ToolFacts, "effect" | "by"> | undefined {
  for (const { name, path, shape } of parametersOf(tool)) {
    if (!/^(method|action|operation|command|op)$/.test(name)) continue;
    const modes = (allowedValues(shape) ?? statedConstraints(name, shape).enum ?? []).map(String);
    if (2 * modes.filter(stanceOfMode).length < Math.max(1, modes.length)) continue;
    const stanceIn = (mode: string): Stance | undefined => (tool.readOnly ? "looks" : stanceOfMode(mode));
    return { by: path, effect: Object.fromEntries(modes.map((mode) => [mode, effectOf(stanceIn(mode), mode, tool)])) };
  }
  return undefined;
}

/** By the tool's mark where it has one, and else by its name and description. */
export const draftEffect = memoized((tool: Tool): Pick<ToolFacts, "effect" | "by"> => {
  const words = wordsOf(tool.name).join(" ");
  if (handsOver(tool)) return { effect: "hand-over" };
  if (turnsToAPerson.some((pattern) => pattern.test(words))) return { effect: "ask" };
  if (keepsNotes.test(words)) return { effect: "note" };
  const chosen = byParameter(tool);
  if (chosen) return chosen;
  if (tool.readOnly) return { effect: lookUpNamed(tool.name, tool) };
  const stance = stanceOf(tool);
  // Some servers mark every tool as not read-only, so a mark that the name contradicts settles nothing.
  const marked = stance === "looks" ? undefined : "acts";
  return { effect: effectOf(tool.readOnly === false ? marked : stance, tool.name, tool) };
});

/** Whether every call to the tool only looks, by the draft alone. */
export function onlyLooks(tool: Tool): boolean {
  return effectsOf({ facts: draftEffect(tool) }).every(isLookUp);
}
