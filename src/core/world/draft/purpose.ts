import { isIdName, lastWordOf, singular, wordSet, wordsOf } from "../../base/names.js";
import type { ToolDefinition } from "../../domain/tool.js";
import { isCallersOwnId } from "./meaning.js";
import { information } from "./stance.js";
import { isReadingVerb, isVerb, verbOf } from "./words.js";

/** Whether the tool brings a new thing into being. `add_user_to_group` and `book_room` work on things that are there. */
export function creates({ name }: ToolDefinition): boolean {
  const makes = /^(create|add|make|new|insert|register|schedule|upload|generate|import)$/.test(verbOf(name) ?? "");
  return makes && !wordsOf(name).includes("to");
}

/** Whether the tool changes a thing that is there, so that an empty value may clear a field. */
export function updates({ name }: Pick<ToolDefinition, "name">): boolean {
  return /^(update|edit|modify|change|set|put|patch|replace|write|manage|configure)$/.test(verbOf(name) ?? "");
}

const verbsOfState = wordSet(`
  delete remove close open cancel archive restore activate deactivate enable disable resolve dismiss mark approve reject
  assign unassign star unstar rename`);

/** Whether the tool puts a record into a state, so that a second call changes nothing more. */
export function setsState(tool: Pick<ToolDefinition, "name">): boolean {
  return updates(tool) || verbsOfState.has(verbOf(tool.name) ?? "");
}

const verbsThatAddUp = wordSet(`
  pay charge refund transfer send post reply forward notify invite create add insert book reserve order issue submit publish
  schedule exchange return buy sell withdraw deposit credit debit place purchase append email`);

/** Whether a second call does its work a second time, as a payment or a message does. */
export function addsUp({ name }: Pick<ToolDefinition, "name">): boolean {
  const verb = wordsOf(name).find((word) => isVerb(word) || verbsThatAddUp.has(word));
  return verbsThatAddUp.has(verb ?? "") && !/\b(keys?|input|keystrokes?|command)\b/.test(wordsOf(name).join(" "));
}

export function undoes({ name }: Pick<ToolDefinition, "name">): boolean {
  return wordsOf(name).some((word) => /^(delete|remove|cancel|void|clear|drop|revert|undo|reset|rollback)$/.test(word));
}

/** The kind of thing that a tool is about, by its name: `list_open_orders` and `order_lookup` are both about an order. */
export function nounOf({ name }: Pick<ToolDefinition, "name">): string | undefined {
  const words = wordsOf(name.replace(/[_ -](by|for|to|from|in|of)[_ -].*/i, ""));
  const readingAt = words.findIndex(isReadingVerb);
  const verbAt = readingAt >= 0 ? readingAt : words.findIndex(isVerb);
  const noun = words.findLast((word, index) => index !== verbAt && !information.has(word));
  return noun && singular(noun);
}

/** Whether a look-up returns several records, by its name. */
export function listsRecords({ name }: Pick<ToolDefinition, "name">): boolean {
  const last = lastWordOf(name);
  return (
    wordsOf(name).some((word) => /^(list|search|find|query|all)$/.test(word)) ||
    (singular(last) !== last && last !== "details")
  );
}

/** Whether the ID is that of a new thing, which the caller may choose. */
export function isOwnId({ name, description }: { name: string; description: string }, tool: ToolDefinition): boolean {
  const noun = wordsOf(name).at(-2);
  const namesWhatIsMade =
    creates(tool) &&
    (noun === undefined || noun === nounOf(tool)) &&
    !/\b(from|for)\b/.test(wordsOf(tool.name).join(" "));
  // The `new_slot_id` of an appointment that is moved is that of a slot which exists.
  const isCoined =
    wordsOf(name)[0] === "new" &&
    (noun === "new" || /\b(rename|copy|clone|duplicate|fork)\b/.test(wordsOf(tool.name).join(" ")));
  return isIdName(name) && (namesWhatIsMade || isCoined || isCallersOwnId(name, description));
}
