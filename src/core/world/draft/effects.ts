import type { Json, JsonObject } from "../../base/json.js";
import type { Schema } from "../../schema/schema.js";
import { shapesAt } from "../../schema/shapes.js";
import type { Tool } from "../../schema/tools.js";
import { looksLikeSql, onlyReads } from "../programs.js";
import { languageOf } from "./meaning.js";
import { namedEffect, type Effect } from "./named-effect.js";

const knownEffects = new WeakMap<Tool, Effect>();

/** By the tool's mark where it has one, else by its name and description. A tool acts unless one of them says otherwise. */
export function effectOfTool(tool: Tool): Effect {
  if (tool.readOnly) return "reads";
  const effect = knownEffects.get(tool) ?? namedEffect(tool);
  knownEffects.set(tool, effect);
  return tool.readOnly === false && effect === "reads" ? "acts" : effect;
}

/** The language of a program that stands in an argument, where miscall can tell whether that program reads. */
export function programLanguage(name: string, value: string, shapes: Schema[]): "SQL" | "shell" | undefined {
  const language = shapes.map((shape) => languageOf(name, shape)).find(Boolean);
  if (language === "SQL" || language === "shell") return language;
  return /^(query|statement)$/.test(name) && looksLikeSql(value) ? "SQL" : undefined;
}

/** For a tool that can both read and write, what one of its arguments says that this call does. */
function effectOfArgument(name: string, value: Json, tool: Tool): Effect | undefined {
  if (typeof value !== "string" || !/sql|query|statement|command|cmd|script|method|action|op/i.test(name))
    return undefined;
  const language = programLanguage(name, value, shapesAt(tool.schema, [name]));
  if (language) return onlyReads(language, value) ? "reads" : "acts";
  const choosesWhatToDo = /^(method|action|operation|operation_name|command|op)$/.test(name);
  return choosesWhatToDo && /^(get|head|list|read|view|search|show|describe)([_-]|$)/i.test(value)
    ? "reads"
    : undefined;
}

/** `SELECT` through a tool that runs any SQL is a look-up, and `DROP` through one that is named `query` is not. */
export function effectOfCall(tool: Tool, values: JsonObject): Effect {
  if (tool.readOnly) return "reads";
  const byArgument = Object.entries(values).map(([name, value]) => effectOfArgument(name, value, tool));
  return byArgument.find(Boolean) ?? effectOfTool(tool);
}
