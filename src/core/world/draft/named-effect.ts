import { lastWordOf, singular, wordSet, wordsOf } from "../../base/names.js";
import type { Tool } from "../../schema/tools.js";
import { handsOver } from "./hand-over.js";
import { saysReadOnly } from "./meaning.js";
import { isReadingVerb, isVerb } from "./words.js";

/** What a call does: it `reads` and changes nothing, it `asks` a person and waits, or it `acts`. */
export type Effect = "reads" | "asks" | "acts";

// `words.ts` has the verbs that requests are phrased with. These are the further ones that tell what a tool does.

const furtherReading = wordSet(`
  track authenticate identify estimate load filter locate quote aggregate introspect detect discover suggest match diff
  ping whoami is has can`);

/** `return` and `provide` act in a name, and read in a description: "Returns a list". */
const furtherActing = wordSet(`
  return provide purge wipe erase destroy terminate revoke grant suspend ban block unblock lock unlock kill reboot shutdown
  truncate withdraw deposit buy sell exchange reschedule reopen escalate rotate upsert append unsubscribe overwrite flush
  adjust toggle top checkout raise increase decrease credit debit freeze unfreeze waive extend renew upgrade downgrade`);

/** Verbs that act, and are as often the name of a thing: `issue_read` reads, and `issue_refund` does not. */
const alsoNouns = wordSet(`
  issue order book record log comment tag schedule report link request test build run commit charge refund transfer post
  reply store snapshot upload import invite call type deposit exchange return block lock grant credit checkout`);

/** These say little by themselves, so the description decides. */
const vagueVerbs = wordSet("resolve use select take handle perform convert evaluate generate translate wait");

/** After a noun, these name what is known about it: `order_status`. */
const aboutAThing = wordSet("status detail details info information history stats statistics policy rate eligibility");
/** With no verb before them, these too: `account_balance`. */
export const information = wordSet(`
  ${[...aboutAThing].join(" ")} summary balance availability metadata weather forecast calculator time date hours busy results`);

const plainChanges = wordSet("add create update delete remove clear set replace insert edit subscribe unsubscribe");

const turnsToAPerson = [
  /\b(ask|clarify|confirm with)\b.*\b(user|human|customer|questions?)\b/,
  /^(ask|clarify|final answer|respond|finish)$/,
  /^(request|get|ask for) (user |human )?(input|confirmation|clarification|approval)$/,
];
/** Tools that a model thinks with. What they change is its own notes. */
const keepsNotes =
  /^(think|thinking|sequential ?thinking|scratchpad|update plan|todo write|write todos|manage todo list)$/;

export function onlyKeepsNotes({ name }: Pick<Tool, "name">): boolean {
  return keepsNotes.test(wordsOf(name).join(" "));
}

const isKnownVerb = (word: string): boolean => isVerb(word) || furtherActing.has(word) || furtherReading.has(word);
const reads = (verb: string): boolean => isReadingVerb(verb) || furtherReading.has(verb);
const actsInName = (word: string): boolean => furtherActing.has(word) || (isKnownVerb(word) && !reads(word));

/** By the verb that the description starts with, if it starts with one. */
function describedEffect(description = ""): Effect | undefined {
  const lead = /^\W*(?:(?:use )?(?:this|a) (?:tool|function) (?:to |that |will |can )?)?(\w+)/i.exec(description);
  const word = lead?.[1]?.toLowerCase();
  const verb = word && [word, word.replace(/s$/, ""), singular(word)].find(isKnownVerb);
  if (!verb || verb === "use") return saysReadOnly(description) ? "reads" : undefined;
  if (reads(verb)) return "reads";
  const startsWithNoun = alsoNouns.has(verb) && !/^\W*\w+ (an?|the) /.test(description);
  return startsWithNoun ? undefined : "acts";
}

/** The first verb of the name reads. `before` and `after` are the other words. */
function effectOfReadingName(verb: string, before: string[], after: string[]): Effect {
  const [next = ""] = after;
  const thenActs = after.some(
    (word, index) => /^(and|or|then)$/.test(word) && after.slice(index + 1, index + 2).some(actsInName),
  );
  // `shopping_list_add_item` and `search_replace` act, and `list_update_sets` does not.
  const isNoun =
    /^(list|view|search|query)$/.test(verb) && plainChanges.has(next) && (before.length > 0 || after.length === 1);
  const isOtherVerb = /^(check (in|out)(?! stock)|inform (customer|user|client|team))/.test([verb, ...after].join(" "));
  return thenActs || isNoun || isOtherVerb ? "acts" : "reads";
}

/** The first verb of the name acts, unless it is a noun there, or says too little. */
function effectOfActingName(verb: string, after: string[], description = ""): Effect {
  if (/^(run|execute|perform)$/.test(verb) && /^(search|lookup)$/.test(after.at(-1) ?? "")) return "reads";
  if (!alsoNouns.has(verb) && !vagueVerbs.has(verb)) return "acts";
  // "Return the items of an order" acts, where the tool is named for that.
  const described = verb === "return" && /^\W*returns? /i.test(description) ? undefined : describedEffect(description);
  const namesALookUp = verb !== "run" && after.some((word) => reads(word) || aboutAThing.has(word));
  return described ?? (alsoNouns.has(verb) && namesALookUp ? "reads" : "acts");
}

function takesOnlyAQuery({ schema }: Tool): boolean {
  return schema.required?.length === 1 && schema.required.every((name) => /^(q|query|search|keywords?)$/.test(name));
}

/** What a tool does, by its name and description. It acts unless they say otherwise. */
export function namedEffect(tool: Tool): Effect {
  const { name, description } = tool;
  const words = wordsOf(name);
  if (handsOver(tool) || turnsToAPerson.some((pattern) => pattern.test(words.join(" ")))) return "asks";
  if (onlyKeepsNotes(tool)) return "reads";
  const verbAt = words.findIndex(isKnownVerb);
  const verb = words[verbAt];
  if (verb === undefined)
    return (
      describedEffect(description) ?? (information.has(lastWordOf(name)) || takesOnlyAQuery(tool) ? "reads" : "acts")
    );
  const after = words.slice(verbAt + 1);
  return actsInName(verb)
    ? effectOfActingName(verb, after, description)
    : effectOfReadingName(verb, words.slice(0, verbAt), after);
}
