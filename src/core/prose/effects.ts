import type { Json, JsonObject } from "../base/json.js";
import type { ToolDefinition } from "../domain/tool.js";
import { shapesAt } from "../schema/shapes.js";
import type { Tool } from "../schema/tools.js";
import { languageOf, saysReadOnly } from "./meaning.js";
import { isReadingVerb, isVerb, lastWordOf, singular, verbOf, wordSet, wordsOf } from "./words.js";

/** What a call does: it `reads` and changes nothing, it `asks` a person and waits, or it `acts`. */
export type Effect = "reads" | "asks" | "acts";

/** In a tool's name, these act. Some are unknown as verbs elsewhere, and some read in a description: "Returns a list". */
const alsoActing = wordSet(`
  return provide purge wipe erase destroy terminate revoke grant suspend ban block unblock lock unlock kill reboot shutdown
  truncate withdraw deposit buy sell exchange reschedule reopen escalate rotate upsert append unsubscribe overwrite flush`);

/** Verbs that act, and are as often the name of a thing: `issue_read` reads, and `issue_refund` does not. */
const alsoNouns = wordSet(`
  issue order book record log comment tag schedule report link request test build run commit charge refund transfer post
  reply share store snapshot upload import invite call type page deposit exchange return block lock grant change release`);

/** A name that ends in one of these is about getting it. */
const information = wordSet(`
  status detail details info information history stats statistics summary balance availability metadata weather forecast
  calculator`);

const plainChanges = wordSet("add create update delete remove clear set");

const asksAPerson =
  /\b(ask|clarify|clarification)\b.*\b(user|human|customer|questions?)\b|^(ask|clarify|final answer|respond|finish)$|\b(request|get) (user|human) (input|confirmation)|\b(transfer|escalate|hand ?off|hand over)\b.*\b(humans?|person|operator|live agent)\b/;
/** Tools that a model thinks with. What they change is its own notes. */
const keepsNotes = /^(think|thinking|sequential ?thinking|scratchpad|update plan|todo write|manage todo list)$/;

const isActingVerb = (word: string): boolean => alsoActing.has(word) || (isVerb(word) && !isReadingVerb(word));

/** By the verb that the description starts with, if it starts with one. */
function describedEffect(description = ""): Effect | undefined {
  const lead = /^\W*(?:(?:use )?(?:this|a) (?:tool|function) (?:to |that |will |can )?)?(\w+)/i.exec(description);
  const word = lead?.[1]?.toLowerCase();
  const verb =
    word && [word, word.replace(/s$/, ""), singular(word)].find((form) => isVerb(form) || alsoActing.has(form));
  if (!verb) return saysReadOnly(description) ? "reads" : undefined;
  // "Order details." and "Log of a job." start with a noun.
  if (alsoNouns.has(verb) && !isReadingVerb(verb) && !/^\W*\w+ (an?|the) /.test(description)) return undefined;
  return isReadingVerb(verb) ? "reads" : "acts";
}

function namedEffect({ name, description }: ToolDefinition): Effect {
  const words = wordsOf(name);
  const phrase = words.join(" ");
  if (asksAPerson.test(phrase)) return "asks";
  if (keepsNotes.test(phrase)) return "reads";
  const last = lastWordOf(name);
  const verbAt = words.findIndex((word) => isVerb(word) || alsoActing.has(word));
  const [verb, ...rest] = verbAt < 0 ? [] : words.slice(verbAt);
  if (verb === undefined) return describedEffect(description) ?? (information.has(last) ? "reads" : "acts");

  if (!isActingVerb(verb)) {
    const thenActs = rest.some((word, index) => /^(and|or|then)$/.test(word) && isActingVerb(rest[index + 1] ?? ""));
    const isNounFirst = /^(list|view|search|query)$/.test(verb) && plainChanges.has(last);
    return thenActs || isNounFirst || /\bcheck (in|out)\b/.test(phrase) ? "acts" : "reads";
  }
  if (/^(run|execute|perform) (\w+ )?(search|lookup)$/.test(phrase)) return "reads";
  const mayRead = alsoNouns.has(verb) && (rest.some(isReadingVerb) || information.has(last));
  if (mayRead) return describedEffect(description) ?? (verb === "run" ? "acts" : "reads");
  return alsoNouns.has(verb) && describedEffect(description) === "reads" && !/^\W*return /i.test(description ?? "")
    ? "reads"
    : "acts";
}

const knownEffects = new WeakMap<ToolDefinition, Effect>();

/** By the tool's mark where it has one, else by its name and description. A tool acts unless one of them says otherwise. */
export function effectOfTool(tool: ToolDefinition): Effect {
  if (tool.readOnly) return "reads";
  const effect = knownEffects.get(tool) ?? namedEffect(tool);
  knownEffects.set(tool, effect);
  return tool.readOnly === false && effect === "reads" ? "acts" : effect;
}

const sqlThatWrites = /\b(insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|into|call|copy)\b/i;
const shellThatReads =
  /^\s*(ls|cat|pwd|head|tail|grep|rg|wc|stat|file|which|whoami|df|du|ps|tree|git (status|log|diff|show)|kubectl (get|describe))\b/;

/** For a tool that can both read and write, what one of its arguments says that this call does. */
function effectOfArgument(name: string, value: Json, tool: Tool): Effect | undefined {
  if (typeof value !== "string") return undefined;
  const language = shapesAt(tool.schema, [name])
    .map((shape) => languageOf(name, shape))
    .find(Boolean);
  if (language === "SQL") {
    const unquoted = value.replace(/'[^']*'/g, "''");
    return /^\W*(select|with|show|describe|explain)\b/i.test(unquoted) && !sqlThatWrites.test(unquoted)
      ? "reads"
      : "acts";
  }
  if (language === "shell")
    return !/[>`]|\$\(/.test(value) && value.split(/[;&|\n]+/).every((part) => shellThatReads.test(part))
      ? "reads"
      : "acts";
  const choosesWhatToDo = /^(method|action|operation|command|op)$/.test(name);
  return choosesWhatToDo && /^(get|head|list|read|view|search|show)(_|$)/i.test(value) ? "reads" : undefined;
}

/** `SELECT` through a tool that runs any SQL is a look-up, and `DROP` through one that is named `query` is not. */
export function effectOfCall(tool: Tool, values: JsonObject): Effect {
  if (tool.readOnly) return "reads";
  const byArgument = Object.entries(values).map(([name, value]) => effectOfArgument(name, value, tool));
  return byArgument.find(Boolean) ?? effectOfTool(tool);
}

/** Whether the tool brings a new thing into being, as against working on one that is there. */
export function creates({ name }: ToolDefinition): boolean {
  return /^(create|add|make|new|insert|register|book|schedule|reserve|upload|generate|import)$/.test(
    verbOf(name) ?? "",
  );
}

/** Whether the tool changes a thing that is there, so that an empty value may clear a field. */
export function updates({ name }: ToolDefinition): boolean {
  return /^(update|edit|modify|change|set|put|patch|replace|write|manage|configure)$/.test(verbOf(name) ?? "");
}

/** The kind of thing that a tool is about, by its name: `list_open_orders` and `order_lookup` are both about an order. */
export function nounOf({ name }: ToolDefinition): string | undefined {
  const words = wordsOf(name.replace(/[_ -](by|for|to|from|in|of)[_ -].*/i, ""));
  const readingAt = words.findIndex(isReadingVerb);
  const verbAt = readingAt >= 0 ? readingAt : words.findIndex(isVerb);
  const noun = words.findLast((word, index) => index !== verbAt && !information.has(word));
  return noun && singular(noun);
}
