import { InputError } from "../base/input-error.js";
import { itemAt } from "../base/item-at.js";
import { oversize, parseJson, type Json, type JsonObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { valueAt } from "../base/pointer.js";
import type { LoggedRequest } from "../domain/log.js";
import type { Suite } from "../domain/suite.js";
import { definitionOf, type ToolDefinition } from "../domain/tool.js";
import { createJudge, type Judge } from "../judge/call.js";
import { findTools, readTool, type Tool } from "../schema/tools.js";
import type { Declarations } from "../world/declared.js";
import { worldOf } from "../world/describe.js";
import type { World, WorldTool } from "../world/world.js";

/** The tools of one request. */
export interface ToolSet {
  /** A tool whose schema is not known has one that allows anything. More of those are added as they are called. */
  tools: Map<string, WorldTool>;
  world: World;
  judge: Judge;
  /** As the log or the user gave them. */
  definitions: ToolDefinition[];
  /** Whether they are all that the model was offered. */
  isWhole: boolean;
}

/** What `--tools` gives. */
export interface GivenTools extends Pick<Suite, "known" | "closeObjects">, Declarations {
  tools: Tool[];
  /** The names that its suite leaves out. */
  excluded: string[];
}

/** Each entry is read by itself, so that one which cannot be used costs only its own schema. */
function toolsOfEntry(entry: Json): { read: Tool[]; unread: string[] } {
  const value = typeof entry === "string" ? (parseJson(entry) ?? null) : entry;
  const name = ["/function/name", "/name"].map((path) => valueAt(value, path)).find((own) => typeof own === "string");
  try {
    const found = oversize(value) ? [] : findTools([value]);
    // Some exporters log only the names, or `null` for the rest.
    const described = found.filter(({ parametersAt }) => (valueAt([value], parametersAt) ?? null) !== null);
    const read = described.map(readTool);
    return { read, unread: read.length === 0 && name ? [name] : [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { read: [], unread: [name ?? ""] };
  }
}

export function toolSets(given: GivenTools | undefined): {
  /** The same list again, where it is like an earlier one. Requests then hold one copy of it between them. */
  shared(logged: Json[]): Json[];
  of(request: LoggedRequest): ToolSet;
  toolNamed(name: string, set: ToolSet): WorldTool;
} {
  const options = { closeObjects: given?.closeObjects ?? true };
  const recent: Json[][] = [];
  const byList = new WeakMap<Json[], ToolSet>();
  const marks = new Map(given?.tools.map(({ name, readOnly }) => [name, readOnly]));
  const worldWith = (tools: Tool[]): World =>
    worldOf(
      tools.map((tool) => ({ ...tool, readOnly: marks.get(tool.name) ?? tool.readOnly })),
      given,
    );
  const schemaless = (name: string): Tool => ({ ...readTool({ name, parameters: {} }), isUnknown: true });

  function setOf(read: Tool[], unread: string[], isWhole: boolean): ToolSet {
    const tools = [...unread.map(schemaless), ...read];
    const world = worldWith(tools);
    return {
      tools: new Map(world.tools.map((tool) => [tool.name, tool])),
      world,
      judge: createJudge(tools, options),
      definitions: read.map(definitionOf),
      isWhole,
    };
  }
  const fallback = setOf(given?.tools ?? [], given?.excluded ?? [], given !== undefined);
  const ofTranscripts = setOf(given?.tools ?? [], [], false);

  function ofLogged(logged: Json[]): ToolSet {
    const entries = logged.map(toolsOfEntry);
    const [read, unread] = [entries.flatMap((own) => own.read), entries.flatMap((own) => own.unread)];
    const fromUser = given?.tools.filter(({ name }) => unread.includes(name)) ?? [];
    // Some tools load others, or stand for a whole server.
    const loadsMore = logged.some((entry) =>
      /tool_search|mcp|namespace/.test(`${JSON.stringify(valueAt(entry, "/type"))}`),
    );
    return read.length + unread.length === 0
      ? fallback
      : setOf([...read, ...fromUser], unread, !loadsMore && !unread.includes(""));
  }

  return {
    shared(logged) {
      const index = recent.findIndex((other) => isSameJson(other, logged));
      const [list = logged] = index < 0 ? [] : recent.splice(index, 1);
      if (recent.unshift(list) > 64) recent.pop();
      return list;
    },
    of({ tools: logged, transcriptOf }) {
      if (!logged) return transcriptOf ? ofTranscripts : fallback;
      const set = byList.get(logged) ?? ofLogged(logged);
      byList.set(logged, set);
      return set;
    },
    toolNamed(name, { tools }) {
      // Coding agents put the server's name before that of an MCP tool.
      const own =
        tools.get(name) ?? tools.get(name.replace(/^mcp__.+?__/, "")) ?? itemAt(worldWith([schemaless(name)]).tools, 0);
      if (tools.size > 5000) for (const [known, tool] of tools) if (tool.isUnknown) tools.delete(known);
      if (!tools.has(own.name)) tools.set(own.name, own);
      return own;
    },
  };
}

/** Quicker than `equal`, since it makes no list of keys, and safe on a value of any depth. */
function isSameJson(a: Json | undefined, b: Json | undefined, depth = 0): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || depth > limits.nesting) return false;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameJson(item, b[index], depth + 1));
  let keys = 0;
  for (const key in a) {
    if (!isSameJson(a[key], (b as JsonObject)[key], depth + 1)) return false;
    keys++;
  }
  return keys === Object.keys(b).length;
}
