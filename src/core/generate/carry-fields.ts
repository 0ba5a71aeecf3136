import { equal, isObject, parseJson, withoutUndefined, type Json, type JsonObject } from "../base/json.js";
import { valueAt } from "../base/pointer.js";
import { isWritten, type Case } from "../domain/case.js";
import { isScriptedCallId, type Message } from "../domain/message.js";
import { oldNameOf, type Rename } from "../domain/rename.js";
import type { RowSelection } from "../domain/selection.js";
import type { Search, Task } from "../domain/task.js";
import type { Rows } from "../domain/world.js";
import { fieldNamesOf, type World } from "../world/world.js";

// A record's field often has a parameter's name, and is renamed along with it.

/** Gives today's name of a record's field. */
type FieldToday = (record: string, field: string) => string;

function fieldsToday(renames: Rename[], world: World): FieldToday {
  return (name, field) => {
    const has = (own: string): boolean => fieldNamesOf(world.record(name)).includes(own);
    const rename = renames.find((own) => own.path !== "" && oldNameOf(own) === field && has(own.to));
    return rename && !has(field) ? rename.to : field;
  };
}

function rowToday(record: string, row: JsonObject, today: FieldToday): JsonObject {
  return Object.fromEntries(Object.entries(row).map(([field, value]) => [today(record, field), value]));
}

function rowsToday(rows: Rows, today: FieldToday): Rows {
  return Object.fromEntries(
    Object.entries(rows).map(([record, own]) => [record, own.map((row) => rowToday(record, row, today))]),
  );
}

function searchToday({ owner, ...search }: Search, today: FieldToday): Search {
  return withoutUndefined({
    ...search,
    sought: rowToday(search.record, search.sought, today),
    owner: owner && { ...owner, sought: rowToday(owner.record, owner.sought, today) },
  });
}

function selectionToday({ where, best, ...selection }: RowSelection, today: FieldToday): RowSelection {
  const named = <T extends { field: string }>(part: T): T => ({ ...part, field: today(selection.record, part.field) });
  return withoutUndefined({ ...selection, where: where.map(named), best: best && named(best) });
}

function taskToday({ search, selection, event, ...task }: Task, today: FieldToday): Task {
  return withoutUndefined({
    ...task,
    // A task from before there was a world has tables in place of a record.
    search: search && "record" in search ? searchToday(search, today) : search,
    selection: selection && selectionToday(selection, today),
    event: event?.is === "other-writer" ? { ...event, field: today(event.record, event.field) } : event,
  });
}

function withKeys(value: Json, nameOf: (key: string) => string): Json {
  if (Array.isArray(value)) return value.map((item) => withKeys(item, nameOf));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [nameOf(key), withKeys(inner, nameOf)]));
}

/** The results of scripted history show rows too. */
function messagesToday(messages: Message[], world: World, today: FieldToday): Message[] {
  const recordOfCall = new Map<Json | undefined, string>();
  return messages.map((message) => {
    for (const call of Array.isArray(message.tool_calls) ? message.tool_calls : []) {
      const record = world.tool(`${valueAt(call, "/function/name")}`)?.binding().record;
      if (typeof record === "string") recordOfCall.set(valueAt(call, "/id"), record);
    }
    const { tool_call_id: id, content } = message;
    const record = isScriptedCallId(id) ? recordOfCall.get(id) : undefined;
    const result = typeof content === "string" ? parseJson(content) : undefined;
    if (record === undefined || result === undefined) return message;
    const rewritten = withKeys(result, (key) => today(record, key));
    return equal(rewritten, result) ? message : { ...message, content: JSON.stringify(rewritten) };
  });
}

/** `testCase` has today's names of tools and parameters already. */
export function withFieldsCarried(testCase: Case, renames: Rename[], world: World): Case {
  if (isWritten(testCase) || renames.every(({ path }) => path === "")) return testCase;
  const { rows, cast, user, task, messages } = testCase;
  const today = fieldsToday(renames, world);
  return withoutUndefined({
    ...testCase,
    rows: rows && rowsToday(rows, today),
    cast: cast && rowsToday(cast, today),
    user: user?.claims ? { ...user, claims: rowToday(user.record, user.claims, today) } : user,
    task: task && taskToday(task, today),
    messages: messagesToday(messages, world, today),
  });
}
