import { isIdName, lastWordOf, wordSet, wordsOf } from "../../base/names.js";
import type { ToolDefinition } from "../../domain/tool.js";
import { verbOf } from "./words.js";

/** Words in the name of a switch that says how a call is to be carried out. */
const optionWords = wordSet(`
  force dry preview notify notification notifications send silent quiet skip ignore overwrite replace append merge upsert
  create recursive cascade include return validate check confirm wait async sync all multi many regex case strict verbose`);
const describesOption = /^(optional\W+)?(whether to|if|when|set (this )?to|also|only|use)\b/i;

/** Texts that speak of the change, and are no part of the record. */
const remarks = wordSet("reason comment message note notes memo explanation justification summary instructions");
const describesRemark = /\b(why|reason|(of|for|about) (the|this) (change|edit|update)s?)\b/i;

/** As against the record's ID, a switch that steers the call, or a remark on the change. */
export function isRecordField(name: string, description: string): boolean {
  return !isIdName(name) && !steersCall(name, description);
}

function steersCall(name: string, description: string): boolean {
  const isOption = wordsOf(name).some((word) => optionWords.has(word)) || describesOption.test(description);
  return isOption || remarks.has(lastWordOf(name)) || describesRemark.test(description);
}

/**
 * Whether an optional parameter of an update is a field of the record. To leave such a field out keeps what the record
 * has, so any value there, even `false`, changes it.
 */
export function isFieldToUpdate(tool: Pick<ToolDefinition, "name">, name: string, description: string): boolean {
  return /^(update|patch|modify|edit|change)$/.test(verbOf(tool.name) ?? "") && !steersCall(name, description);
}
