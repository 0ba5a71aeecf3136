import { increment } from "../../../base/counts.js";
import { isObject, oversize, parseJson, type Json, type JsonObject } from "../../../base/json.js";
import { valueAt } from "../../../base/pointer.js";
import { parsePythonJson } from "../../../base/python-json.js";
import { unwrappedResult } from "../../../base/result-text.js";
import type { LoggedConversation } from "../../../domain/log.js";
import { statusOf } from "../../result-status.js";
import { impersonalError } from "./errors.js";

// What is kept of a log while it streams past: a few calls of each tool, and counts.

/** A call that succeeded. */
export interface Sighting {
  values: JsonObject;
  /** Parsed, where it is JSON. */
  result: Json;
  /** The number of its conversation. */
  conversation: number;
  /** Its place among that conversation's calls. */
  order: number;
}

export interface ToolSightings {
  calls: Sighting[];
  /** How often each error came, with all that could be personal taken out. */
  errors: Map<string, number>;
}

export interface Sightings {
  conversations: number;
  byTool: Map<string, ToolSightings>;
  /** The definitions that the log itself has, by name. */
  definitions: Map<string, Json>;
}

/** So that a log of any length takes the same memory. Whole conversations are kept, since values flow within one. */
const most = { callsOfTool: 80, characters: 24_000_000, charactersOfResult: 400_000, errorsOfTool: 200, tools: 2000 };

interface LoggedUse {
  name: string;
  values: JsonObject;
  text: string;
  isError: boolean;
}

function usesIn({ threads }: LoggedConversation): LoggedUse[] {
  const turns = threads.flatMap((thread) => thread.turns).filter(({ isRepeat }) => !isRepeat);
  return turns.flatMap(({ reply, results }) =>
    (reply.calls ?? []).flatMap(({ name, arguments: given = "" }, index) => {
      const [values, result] = [parseJson(given), results[index]];
      if (!isObject(values) || !result || result.isPartial || result.text.length > most.charactersOfResult) return [];
      return [{ name, values, text: result.text, isError: statusOf(result.text, result.isError) !== "succeeded" }];
    }),
  );
}

/** A result without the wrapping that it travelled in. A lone key such as `result` may be the tool's own, and stays. */
function parsedResult(text: string): Json {
  const whole = parsePythonJson(text);
  const inner =
    isObject(whole) && Object.keys(whole).length === 1 && !Array.isArray(whole.content)
      ? text
      : unwrappedResult(text).text;
  const parsed = inner === text ? whole : parsePythonJson(inner);
  return typeof parsed === "object" && parsed !== null && !oversize(parsed) ? parsed : inner.trim();
}

export function sightingsCollector(): { add(conversation: LoggedConversation): void; result: Sightings } {
  const result: Sightings = { conversations: 0, byTool: new Map(), definitions: new Map() };
  let characters = 0;

  function sightingsOf(name: string): ToolSightings {
    const own = result.byTool.get(name) ?? { calls: [], errors: new Map<string, number>() };
    if (result.byTool.size < most.tools) result.byTool.set(name, own);
    return own;
  }

  function noteDefinitions({ threads }: LoggedConversation): void {
    const lists = new Set(threads.flatMap(({ turns }) => turns.map(({ request }) => request.tools ?? [])));
    for (const definition of [...lists].flat()) {
      const name = valueAt(definition, "/function/name") ?? valueAt(definition, "/name");
      if (typeof name === "string" && result.definitions.size < most.tools) result.definitions.set(name, definition);
    }
  }

  function add(logged: LoggedConversation): void {
    const [conversation, uses] = [result.conversations++, usesIn(logged)];
    noteDefinitions(logged);
    for (const { name, values, text } of uses.filter(({ isError }) => isError)) {
      const [{ errors }, error] = [sightingsOf(name), impersonalError(parsedResult(text), values)];
      if (errors.size < most.errorsOfTool || errors.has(error)) increment(errors, error);
    }
    const answered = uses.filter(({ isError }) => !isError);
    const lacksCalls = (name: string, share: number): boolean =>
      sightingsOf(name).calls.length < share * most.callsOfTool;
    // A conversation is worth keeping for a tool of which few calls are known. Other tools may then get a few too many.
    if (!answered.some(({ name }) => lacksCalls(name, 1))) return;
    for (const [order, { name, values, text }] of answered.entries()) {
      if (!lacksCalls(name, characters < most.characters ? 4 : 0.05)) continue;
      characters += text.length;
      // A copy holds on to no part of the record that the text was cut from.
      sightingsOf(name).calls.push(structuredClone({ values, result: parsedResult(text), conversation, order }));
    }
  }

  return { add, result };
}
