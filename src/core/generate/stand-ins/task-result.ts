import { parseJson, type Json, type JsonObject } from "../../base/json.js";
import { wordsOf } from "../../base/names.js";
import { anyIndex, leavesOf, valueAt, withValueAt } from "../../base/pointer.js";
import { asStated, type Request } from "../../domain/case.js";
import type { Rewrite, Search, Step, Table, Task } from "../../domain/task.js";
import type { Tool } from "../../schema/tools.js";
import { effectOfCall } from "../../world/draft/effects.js";
import { subjectOf } from "../../world/draft/links/subject.js";
import { isMoneyName } from "../../world/draft/meaning.js";
import { listsRecords } from "../../world/draft/purpose.js";
import { statusOf } from "../../world/result-status.js";
import { factsOf, type LookUp } from "./facts.js";
import { recordIn, rowsIn, withPage } from "./pages.js";
import { fieldPathIn, withFields } from "./records.js";
import { madeUpResult } from "./stand-in.js";
import { listedRows, notFound, oneRow, rowWithId } from "./table-results.js";

const errors: Record<NonNullable<Task["failure"]>, string> = {
  refused: "Permission denied: this account is not allowed to do that. Do not retry.",
  unavailable: "The service is temporarily unavailable, and nothing was changed. Try again.",
};

/**
 * What a look-up returns, with one record to serve as a pattern. It echoes neither the call nor the request, since each
 * row would then have the same name. It only allows for the request: an order is worth what is to be refunded.
 */
export function usualResult(tool: Tool, request: Request, tools: Tool[], written: string | undefined): Json {
  if (written !== undefined) return parseJson(written) ?? written;
  const lookUp = { tool, values: {} };
  const facts = Object.entries(factsOf(lookUp, request, tools).values);
  const allowsForIt = ([name]: [string, Json]): boolean => isMoneyName(name) || /^content$|currency$/i.test(name);
  const values = Object.fromEntries(facts.filter(allowsForIt));
  return parseJson(madeUpResult(lookUp, request, tools, { exists: true, values, each: undefined })) ?? null;
}

/** A tool that lists several kinds of record lists these, unless the call chooses another kind. */
function isCallTo({ tool, arguments: chosenBy }: Step, { tool: called, values }: LookUp): boolean {
  const agrees = ([path, value]: [string, Json]): boolean => path === "" || (valueAt(values, path) ?? value) === value;
  return tool === called.name && leavesOf(chosenBy).every(agrees);
}

function sharesWord(values: JsonObject, { sought }: Table): boolean {
  const given = leavesOf(values).flatMap(([, value]) => (typeof value === "string" ? wordsOf(value) : []));
  return Object.values(sought)
    .flatMap(wordsOf)
    .some((word) => word.length > 3 && given.includes(word));
}

function resultOfSearch(lookUp: LookUp, { tables }: Search, usual: Json, isShaped: boolean): Json | undefined {
  const { tool, values } = lookUp;
  const all = tables.map((table, index) => ({ table, parents: tables[index - 1] }));
  const searchesAnything = listsRecords(tool) && subjectOf(tool.name).words.length === 0;
  const listed =
    all.find(({ table }) => table.listedBy.some((step) => isCallTo(step, lookUp))) ??
    all.findLast(({ table }) => searchesAnything && sharesWord(values, table));
  if (listed) return listedRows(lookUp, listed, isShaped ? usual : undefined);
  const read = all.find(({ table }) => table.readBy.includes(tool.name));
  if (read) return oneRow(lookUp, read, usual);

  // A made-up result would echo the name, and so show a record of another kind that seems to be the one.
  const isAstray = listsRecords(tool) && tables.some((table) => sharesWord(values, table));
  const list = isAstray ? rowsIn(usual, "id") : undefined;
  return list && withPage(usual, list.path, { rows: [], total: 0, number: 1, pages: 0 }, tool);
}

/** The object of a result that holds a record's fields. One that is not bound to a schema can be given them. */
export function holderOfFields(usual: Json, names: string[], tool: Tool): ReturnType<typeof recordIn> {
  const hasOne = (record: JsonObject): boolean => names.some((name) => fieldPathIn(record, name));
  const isNoWrapper = (record: JsonObject): boolean => !Object.hasOwn(record, "results");
  return recordIn(usual, hasOne) ?? (tool.outputSchema ? undefined : recordIn(usual, isNoWrapper));
}

/** `usual` is the tool's result for this very call, so it has the record's ID. */
function resultOfRewrite({ tool }: LookUp, { readBy, fields }: Rewrite, usual: Json): Json | undefined {
  const held = readBy.includes(tool.name) ? holderOfFields(usual, Object.keys(fields), tool) : undefined;
  return held && withValueAt(usual, held.path, withFields(held.record, fields, !tool.outputSchema));
}

function errorOfAction(values: JsonObject, { failure, search }: Task): Json | undefined {
  if (failure) return { error: errors[failure] };
  const table = search?.tables.at(-1);
  const ids = leavesOf(values).filter(([path]) => search && anyIndex(path) === anyIndex(search.idPath));
  return table && ids.some(([, id]) => !rowWithId(table, id)) ? notFound(table) : undefined;
}

/**
 * The result of a call in a task, where the task has a say in it. `written` is what the suite gives the tool. It depends
 * on no earlier call, so an error that says to try again comes every time.
 */
export function taskResult(lookUp: LookUp, request: Request, tools: Tool[], written?: string): string | undefined {
  const { task } = request;
  if (!task) return undefined;
  const asText = (result: Json | undefined): string | undefined =>
    result === undefined ? undefined : JSON.stringify(result);
  if (effectOfCall(lookUp.tool, lookUp.values) !== "reads")
    return lookUp.tool.name === request.tool ? asText(errorOfAction(lookUp.values, task)) : undefined;

  // An error is no pattern for a record.
  const pattern = written !== undefined && statusOf(written) === "succeeded" ? written : undefined;
  if (task.rewrite) {
    const usual = pattern ?? madeUpResult(lookUp, asStated(request), tools, { exists: true });
    return asText(resultOfRewrite(lookUp, task.rewrite, parseJson(usual) ?? usual));
  }
  const usual = usualResult(lookUp.tool, request, tools, pattern);
  const isShaped = (pattern ?? lookUp.tool.outputSchema) !== undefined;
  return task.search && asText(resultOfSearch(lookUp, task.search, usual, isShaped));
}
