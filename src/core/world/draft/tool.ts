import { distinct, withoutUndefined } from "../../base/json.js";
import { isIdName, wordSet, wordsOf } from "../../base/names.js";
import { child } from "../../base/pointer.js";
import { isAction, isEdit, type ByValue, type Effect, type ToolFacts } from "../../domain/world.js";
import { mainType, valueShapesOf } from "../../schema/shapes.js";
import { parametersOf, type Site } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import type { Draft } from "./draft.js";
import { languageOf } from "./meaning.js";
import { calledFirstIn } from "./prerequisite.js";
import { addsUp, setsState, undoes } from "./purpose.js";
import { namesScope } from "./records/roles.js";
import { sentencesOf, verbOf } from "./words.js";

/** A model can do these in its head. */
const needsNoTool = wordSet("calculate compute convert translate summarize explain compare recommend");

const isSequential = /^(browser|page|terminal|session)\b|\b(connect|use|switch|navigate|select|login|wait|configure)\b/;

function runsPrograms(tool: Tool): boolean {
  return [...(tool.schema.properties ?? [])].some(([name, schema]) =>
    valueShapesOf(schema).some(
      (shape) =>
        /SQL|shell|code/.test(languageOf(name, shape) ?? "") ||
        (/^(query|statement)$/.test(name) &&
          /\b(sql|database)\b/i.test(`${wordsOf(tool.name).join(" ")} ${tool.description}`)),
    ),
  );
}

function sortsRows({ schema }: Tool): boolean {
  return [...(schema.properties?.keys() ?? [])].some((name) => /^(sorts?|order ?by)\b/.test(wordsOf(name).join(" ")));
}

/** `add_task_to_project` and `add_labels` put things into a set, which may well hold each only once. */
function onlyJoins(tool: Tool): boolean {
  const bringsContent = ({ name, shape, required }: Site): boolean =>
    (required || /^(body|text|content|comment)$/.test(name)) &&
    !isIdName(name) &&
    mainType(shape) !== "array" &&
    !namesScope(name);
  return verbOf(tool.name) === "add" && !parametersOf(tool).some(bringsContent);
}

function againOf(tool: Tool, effect: ByValue<Effect>): ToolFacts["again"] {
  if (typeof effect !== "string" || !isAction(effect)) return undefined;
  if (onlyJoins(tool)) return undefined;
  if (effect !== "act") return effect === "create" ? "adds" : "same";
  if (addsUp(tool)) return "adds";
  return setsState(tool) ? "same" : undefined;
}

/** The parameters of which the description demands at least one. */
function alternativesOf({ description = "", schema }: Tool): string[] {
  if (!/\bat least one of\b/i.test(description)) return [];
  const demands = sentencesOf(description).filter((sentence) => /\bat least one of\b/i.test(sentence));
  const words = demands.flatMap((sentence) => sentence.match(/\w+/g) ?? []);
  return [...(schema.properties?.keys() ?? [])].filter((name) => words.includes(name)).map((name) => child("", name));
}

/** All that is guessed of a tool, but for its effect and its records. */
export function draftTool(tool: Tool, effect: ByValue<Effect>, draft: Draft): Omit<ToolFacts, "effect" | "by"> {
  const named = [...calledFirstIn(tool.description ?? ""), ...calledFirstIn(draft.system)];
  const isOtherTool = (name: string): boolean => name !== tool.name && draft.tools.some((own) => own.name === name);
  const first = distinct([...named, ...draft.openers]).filter(isOtherTool);
  const oneOf = alternativesOf(tool);
  // A tool that writes a record may store a program, and does not run it.
  const storesFields = typeof effect === "string" && (effect === "create" || isEdit(effect));
  // An update may or may not be a fair way to archive something.
  const mayEdit = (typeof effect === "string" ? [effect] : Object.values(effect)).some(isEdit);
  return withoutUndefined({
    asks: draft.phraseOf(tool),
    again: againOf(tool, effect),
    undoes: undoes(tool) || undefined,
    first: first.length > 0 ? first : undefined,
    general: (!storesFields && runsPrograms(tool)) || (mayEdit ? undefined : false),
    sorts: sortsRows(tool) || undefined,
    deprecated: /^\W*deprecated\b/i.test(tool.description ?? "") || undefined,
    dispensable: needsNoTool.has(verbOf(tool.name) ?? "") || undefined,
    sequential: isSequential.test(wordsOf(tool.name).join(" ")) || undefined,
    oneOf: oneOf.length > 0 ? oneOf : undefined,
  });
}
